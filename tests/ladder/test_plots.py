from matplotlib import pyplot as plt

from gamesbook import ladder
from gamesbook.ladder import plots


def test_the_figures_show_the_levels_and_the_outcomes():
    game = ladder.game("hexapawn")
    result = ladder.build(game, max_iterations=50, games=200)
    ax = plots.challenges(result)
    assert [note.xy[0] for note in ax.texts] == result.levels["iterations"].tolist()[1:]
    chain = ladder.outcome_chain(game, [1, 200], games=200)
    assert (
        plots.outcome_chain(chain)
        .get_title(plt.rcParams["axes.titlelocation"])
        .endswith(f"{chain['second_wins'][1]:.0%} of games to 100%")
    )
    assert len(plots.outcome_chains({"long": chain, "short": chain.head(1)}, "Two").axes) == 2
