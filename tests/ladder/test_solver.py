import ladder_reference as reference
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ladder_published import SMALL

from gamesbook import ladder
from gamesbook.ladder import AGAIN, DRAW, LOSS, NEXT, WIN

NODES, EXITS = 6, 3


@pytest.mark.parametrize(("name", "options", "known"), SMALL, ids=lambda value: str(value)[:18])
def test_known_solutions(name, options, known):
    solution = ladder.solve(ladder.game(name, **options))
    best = solution.moves[solution.moves["value"] == solution.value]
    found = vars(solution) | {"best_moves": best["label"].tolist()}
    assert {key: found[key] for key in known} == known
    assert solution.winning_moves == (tuple(best.index) if solution.value == 1 else ())


# A game on any graph. The state is the current node, and then for each node a byte for each exit.
def graph_moves(state, player):
    exits = state[1 + state[0]]
    return (exits & 255 != 0) | (exits >> 8 & 255 != 0) << 1 | (exits >> 16 != 0) << 2


def graph_play(state, player, move):
    way = (state[1 + state[0]] >> 8 * move & 255) - 1
    return ladder.bits.replace(state, 0, way % NODES), way // NODES


exits = st.tuples(st.integers(0, NODES - 1), st.sampled_from([NEXT] * 6 + [AGAIN] * 2 + [WIN, DRAW, LOSS]))
graphs = st.tuples(
    st.lists(exits, min_size=1, max_size=EXITS), *[st.lists(exits, max_size=EXITS)] * (NODES - 1)
)


@pytest.mark.slow
@given(graphs, st.none() | st.integers(1, 8))
def test_any_graph_with_cycles_and_extra_turns_agrees_with_minimax(graph, cap):
    words = [sum(1 + to + NODES * then << 8 * k for k, (to, then) in enumerate(ways)) for ways in graph]
    game = ladder.Game("Graph", (0, *words), graph_moves, graph_play, stuck=LOSS, cap=cap)
    solution = ladder.solve(game)
    values = reference.minimax(game, cap or 2 * NODES + 1)  # no quickest win repeats a node and player
    assert solution.moves["value"].to_dict() == values
    assert solution.value == max(values.values())
    if solution.value:
        soonest = next(n for n in range(1, 20) if max(reference.minimax(game, n).values()))
        assert solution.plies == soonest
    else:
        assert solution.plies is None


@pytest.mark.parametrize(("cap", "value"), [(10, 0), (11, 1)])
def test_a_win_after_the_cap_is_a_draw(cap, value):
    assert ladder.solve(ladder.game("achi", cap=cap)).value == value


def test_a_game_too_large_is_refused():
    with pytest.raises(ValueError, match=r"Tak has over 10,000 states\. Raise max_states"):
        ladder.solve(ladder.game("tak"), max_states=10_000)


@pytest.mark.parametrize(("name", "cap"), [("hexapawn", None), ("tic_tac_toe", 6), ("achi", 7)])
def test_flawless_random_play_is_as_likely_as_a_plain_count_says(name, cap):
    game = ladder.game(name, cap=cap)

    @reference.cache
    def judge(state, player, value, left):
        """Return a position's value, and the chance that random play keeps it to the end."""
        if value is not None or left == 0:
            return value or 0, 1
        moves = game.legal_moves(state, player)
        after = [judge(*reference.step(game, state, player, move), left - 1) for move in moves]
        best = (min if player else max)(value for value, _ in after)
        return best, sum(chance for value, chance in after if value == best) / len(after)

    chance, games = judge(game.start, 0, None, cap or 99)[1], 1500
    assert ladder.solve(game).flawless(1, games=games) == pytest.approx(
        chance, abs=3.5 * np.sqrt(chance / games)
    )


def test_near_perfect_is_the_first_power_of_two_to_pass():
    solution = ladder.solve(ladder.game("tic_tac_toe"))
    needed = solution.near_perfect(10_000)
    assert solution.flawless(needed) >= 0.95 > solution.flawless(needed // 2)
    assert solution.near_perfect(needed - 1) is None
