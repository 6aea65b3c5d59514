from itertools import combinations

import matplotlib
import numpy as np
import pytest
from legible_figures import assert_legible

from gamesbook import risk, theme
from gamesbook.risk import plots


@pytest.mark.parametrize(("a", "d", "retreat_at"), [(10, 10, 0), (10, 10, 4), (853, 1000, 0)])
def test_survivor_bars_add_up_to_each_sides_chance(a, d, retreat_at):
    result = risk.battle(a, d, retreat_at=retreat_at)
    bars = plots.outcomes(result).patches
    assert sum(bar.get_height() for bar in bars) == pytest.approx(1, abs=0.002)
    assert sum(bar.get_height() for bar in bars if bar.get_x() > 0) == pytest.approx(
        result.win_probability, abs=0.002
    )


def test_break_even_line_is_the_army_needed_for_an_even_chance():
    line = plots.win_map(risk.win_table(30, 30)).patches[0].get_data().values
    assert np.ceil(line).tolist() == [risk.armies_needed(d, 0.5) for d in range(1, 31)]


def test_diagram_shows_every_state_and_move():
    texts = [text.get_text() for text in plots.chain_diagram(risk.markov_chain(2, 1)).texts]
    assert sorted(filter(None, texts)) == [
        "0 v 1",
        "0.42",
        "0.42",
        "0.58",
        "0.58",
        "1 v 0",
        "1 v 1",
        "2 v 0",
        "2 v 1",
    ]


def test_a_diagram_too_large_for_labels_still_has_every_state_and_move():
    chain = risk.markov_chain(8, 7)
    ax = plots.chain_diagram(chain)
    assert {tuple(dot.get_xydata()[0, ::-1]) for dot in ax.lines} == set(chain.states)
    assert len(ax.texts) == chain.matrix[: chain.transient].nnz


def test_a_grid_too_fine_for_numbers_still_stars_the_mistakes():
    defence = risk.best_defence(5, 5, rules=risk.Rules(faces=20))
    mistakes = defence.choices.query("best != rule_of_thumb").roll
    assert (
        {tuple(star.get_xydata()[0]) for star in plots.defence_choices(defence).lines}
        == set(mistakes)
        != set()
    )


FIGURES = {
    "rolls": lambda: plots.roll_outcomes(risk.roll_table()),
    "rolls of many dice": lambda: plots.roll_outcomes(
        risk.roll_table(risk.Rules(attacker_dice=4, defender_dice=4))
    ),
    "pairs": lambda: plots.independence(risk.comparisons()),
    "chain": lambda: plots.chain_diagram(risk.markov_chain(4, 3)),
    "capital chain": lambda: plots.chain_diagram(risk.markov_chain(4, 3, rules="capital")),
    "long chain": lambda: plots.chain_diagram(risk.markov_chain(20, 1)),
    "map": lambda: plots.win_map(risk.win_table(200, 200), (150, 120)),
    "battle": lambda: plots.outcomes(risk.battle(20, 12), risk.simulate(20, 12, 10_000)),
    "hopeless battle": lambda: plots.outcomes(risk.battle(100, 100_000)),
    "survivors": lambda: plots.survivors(risk.campaign(100_000, [500])),
    "stages": lambda: plots.stages(risk.campaign(90, [3] * 4)),
    "many stages": lambda: plots.stages(risk.campaign(90, [3] * 14)),
    "large stages": lambda: plots.stages(risk.campaign(3000, [1000] * 9)),
    "defence": lambda: plots.defence_choices(
        risk.best_defence(9, 9, rules=risk.Rules(faces=10, defender_dice=3))
    ),
    "defence against one": lambda: plots.defence_choices(risk.best_defence(1, 3)),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FIGURES)
def test_on_a_phone_every_label_is_legible_inside_the_figure_and_clear_of_the_others(name):
    with matplotlib.rc_context():
        theme.use()
        ax = FIGURES[name]()
        ax.figure.draw_without_rendering()
    assert_legible(ax.figure)
    whole = ax.figure.get_tightbbox()
    assert -0.02 <= whole.x0 < whole.x1 <= theme.WIDTH + 0.02
    left, right = ax.get_xlim()
    ticks = [tick for tick in ax.get_xticklabels() if left <= tick.get_position()[0] <= right]
    texts = [text for text in (*ax.texts, *ticks, ax.xaxis.label) if text.get_text()]
    boxes = [each.get_window_extent() for each in (*texts, ax.get_legend()) if each]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
