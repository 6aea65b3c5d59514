import pickle
import time
from dataclasses import replace

import ladder_reference as reference
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ladder_published import SMALL

from gamesbook import ladder
from gamesbook.ladder import AGAIN, DRAW, LOSS, NEXT, WIN
from gamesbook.ladder.games import pig
from gamesbook.ladder.shortest import shortest_win
from gamesbook.ladder.solver import TooLarge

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


def test_flawless_play_starts_from_the_position_and_counts_its_plies():
    game = ladder.game("tic_tac_toe", cap=5)
    solution = ladder.solve(ladder.position(game, 0, 3, 1, 4))  # one of five moves wins, on the last ply
    assert solution.flawless(1, games=500) == pytest.approx(1 / 5, abs=0.06)


@pytest.mark.parametrize("search", [ladder.solve, shortest_win])
def test_giving_up_says_how_far_the_search_went(search):
    with pytest.raises(TooLarge) as caught:
        search(ladder.game("tic_tac_toe"), max_states=1000)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.states, error.plies) == (1 + 9 + 72 + 252 + 756, 3)
    assert str(error) == str(caught.value)


@pytest.mark.parametrize("search", [ladder.solve, shortest_win])
def test_the_time_limit_stops_slow_rules_between_two_moves(search):
    played = []

    def play(state, player, move):
        played.append(time.sleep(0.01))
        return (move + 1,), DRAW if state[0] else NEXT

    game = ladder.Game("Slow", (0,), lambda state, player: (2**62 - 1,) * 16, play, compile=False)
    with pytest.raises(TooLarge, match=r"Slow needs over 0\.2 s.* Raise time_limit"):
        search(game, time_limit=0.2)
    assert len(played) < 62 * 16


@pytest.mark.parametrize("limit", [0, -1, float("nan"), "3", True])
def test_a_time_limit_must_be_positive(limit):
    with pytest.raises(ValueError, match="time_limit must be a positive number"):
        ladder.solve(ladder.game("hexapawn"), time_limit=limit)


def test_a_solution_answers_only_for_positions_that_it_covers():
    game = ladder.game("tic_tac_toe", cap=6)
    solution = ladder.solve(ladder.position(game, 4, 0))
    later = solution.position.after(8, 2)
    assert solution.at(ladder.position(ladder.game("tic_tac_toe", cap=6), 8, 2, 4, 0)).value == 0
    earlier_by_the_clock = ladder.position(game, state=later.state, player=later.player)
    other_rules = ladder.position(replace(game, cap=None), *later.history)
    for stranger in ladder.position(game, 0, 4), earlier_by_the_clock, other_rules:
        with pytest.raises(ValueError, match=r"or else call solve\(position\)"):
            solution.at(stranger)
    for refuse in solution.at, ladder.solve, shortest_win:
        with pytest.raises(ValueError, match="The game is over"):
            refuse(later.after(1, 3))


@pytest.mark.parametrize("game", [ladder.game("hexapawn"), pig.create(6)], ids=lambda game: game.name)
def test_a_solution_can_be_sent_to_a_worker(game):
    solution = ladder.solve(game)
    copy, later = pickle.loads(pickle.dumps(solution)), solution.position.after(solution.best_moves[0])
    assert copy.at(later).moves.equals(solution.at(later).moves)


def test_the_shortest_win_needs_only_the_first_plies_of_a_large_game():
    end = shortest_win(ladder.game("hex", size=4), max_states=2_000_000, player=0)
    assert (len(end.history), end.result) == (2 * 4 - 1, 1)


def test_pig_agrees_with_plain_value_iteration_on_its_scores():
    target = 8
    wins = {(i, j, k): 0.0 for i in range(target) for j in range(target) for k in range(target - i)}
    for _ in range(60):
        for i, j, k in wins:
            roll = (1 - wins[j, i, 0] + sum(wins.get((i, j, k + face), 1) for face in range(2, 7))) / 6
            wins[i, j, k] = max(roll, 1 - wins[j, i + k, 0]) if k else roll
    solution = ladder.solve(pig.create(target))
    behind = solution.position.after("roll", 5, "hold", "roll", 3)
    assert (1 + solution.value) / 2 == pytest.approx(wins[0, 0, 0], abs=1e-10)
    assert (1 - solution.at(behind).value) / 2 == pytest.approx(wins[0, 5, 3], abs=1e-10)
    assert solution.at(behind).best_moves == (pig.ROLL,)
    assert solution.at(behind.after("roll")).best_moves == ()
    assert solution.at(behind.after("roll")).winning_moves == (5, 6)


@pytest.mark.slow
def test_the_first_player_wins_pig_as_often_as_neller_and_presser_found():
    solution = ladder.solve(pig.create())
    assert round(100 * (1 + solution.value) / 2, 2) == 53.06
    assert solution.error < 1e-10


def test_flawless_play_is_not_defined_with_chance():
    solution = ladder.solve(pig.create(6))
    for measure in solution.flawless, solution.near_perfect:
        with pytest.raises(ValueError, match="Pig to 6 has chance"):
            measure(2)


def test_a_value_that_will_not_settle_is_refused():
    def play(state, player, move):  # the game ends after three rare rolls in a row
        return (move * (state[0] + 1),), WIN if move and state[0] == 2 else AGAIN

    def odds(state, player, move):
        return 1 if move else 10**8

    game = ladder.Game("Wait", (0,), lambda state, player: 0b11, play, odds=odds, compile=False)
    with pytest.raises(TooLarge, match="too rare"):
        ladder.solve(game)
