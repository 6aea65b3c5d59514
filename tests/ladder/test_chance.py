"""UCT and ladders in games with dice, and the short cuts that must not change a search."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from gamesbook import ladder
from gamesbook.ladder import AGAIN, DRAW, LOSS, WIN, uct
from gamesbook.ladder._engine import kernels
from gamesbook.ladder._engine.compiler import compiled

pytestmark = pytest.mark.slow


def wager(wins, losses):
    """Move 0 takes a draw. Move 1 rolls for move 2, which wins, or move 3, which loses."""
    return ladder.Game(
        "Wager",
        (0, wins, losses),
        lambda state, player: 0b1100 if state[0] else 0b11,
        lambda state, player, move: ((1, state[1], state[2]), (DRAW, AGAIN, WIN, LOSS)[move]),
        odds=lambda state, player, move: state[move - 1] if state[0] else 0,
    )


@pytest.mark.parametrize(("wins", "losses", "right"), [(3, 2, 1), (2, 3, 0), (1, 99, 0)])
def test_uct_weighs_a_roll_by_its_odds_and_does_not_choose_it(wins, losses, right):
    found = ladder.search(wager(wins, losses), 20_000)
    visits, score = found.moves.loc[1, ["visits", "score"]]
    assert found.move == right
    assert binomtest(round(visits * score), int(visits), wins / (wins + losses)).pvalue > 0.001


def test_rolls_in_play_keep_to_their_odds():
    results = ladder.self_play(ladder.position(wager(1, 4), 1), 5, games=4000)["result"]
    assert binomtest(int((results == 1).sum()), 4000, 0.2).pvalue > 0.001


def test_strong_play_at_pig_scores_what_the_solver_expects():
    game = ladder.game("pig", target=10)
    results = ladder.self_play(game, 500, games=600)["result"]
    assert results.mean() == pytest.approx(ladder.solve(game).value, abs=3 * results.sem())


def test_a_ladder_with_dice_has_levels_but_never_converges():
    climb = ladder.build(wager(99, 1), max_iterations=20, sequential=True)
    assert climb.self_play["first_wins"] > 0.95
    assert climb.depth == "2+"


def test_a_roll_cannot_be_searched():
    with pytest.raises(ValueError, match="chance makes the next move"):
        ladder.search(ladder.position(wager(1, 1), 1), 10)


@pytest.mark.parametrize("name", ["tic_tac_toe", "pig"])
@given(st.integers(0, 2**63 - 1), st.integers(1, 600))
def test_neither_the_one_call_search_nor_hurrying_changes_the_choice(name, seed, iterations):
    here = ladder.position(ladder.game(name), *["roll", "4"] * (name == "pig"))
    rules, found = compiled(here.game), ladder.search(here, iterations, seed)
    for hurry in (True, False):
        tree = uct.Tree(rules, iterations, uct.EXPLORATION)
        tree.positions[0] = rules.row(here)
        tree.run(kernels.grow, iterations, int(uct.seeds(1, seed)[0]), hurry, brief=True)
        assert kernels.favourite(tree.nodes) == found.move
    row = tree.nodes[tree.nodes[0]["child"] :][: tree.nodes[0]["width"]]
    assert np.array_equal(found.moves["visits"][row["move"]], row["visits"])
