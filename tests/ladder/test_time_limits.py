"""Each long job stops when its time is up. The clocks here count work."""

import random
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from dependencies import require

from gamesbook import ladder
from gamesbook.ladder import DRAW, NEXT, WIN, ladders, plots, reviews
from gamesbook.ladder._engine import hosting, states
from gamesbook.ladder._engine.compiler import compiled
from gamesbook.ladder._engine.values import Expectations, Results
from gamesbook.ladder.solver import TooLarge


def race(plies, mask=0b11, played=None, **options):
    def play(state, player, move):
        if played is not None:
            played.append(move)
        return (state[0] + 1,), WIN if state[0] + 1 == plies else NEXT

    return ladder.Game("Race", (0,), lambda *_: mask, play, compile=False, **options)


@pytest.mark.parametrize("name", ["hexapawn", "mancala", "achi", "pig"])
def test_a_row_stands_for_the_position_that_python_reaches(name):
    rules, rng = compiled(ladder.game(name, cap=30)), random.Random(0)
    here, row = ladder.position(rules.game), rules.start
    while here.result is None:
        move = rng.choice(list(here.moves))
        here, row = here.after(move), rules.after(row, move)
        assert rules.position(row, here.history) == here


def test_large_states_are_listed_in_small_steps():
    game = ladder.Game(
        "Large", (0,) * 64, lambda *_: 2**63 - 1, lambda *_: ((1,) * 64, DRAW), cap=9, compile=False
    )
    graph = states.States(game, 100, None)
    graph.count = 10**6
    longest = max(run.stop - run.start for run in graph._runs(graph.count))
    assert longest * 65 <= states._WORDS


def test_the_solver_relies_on_nothing_in_new_memory_nor_on_its_step(monkeypatch):
    def soil(array, length):
        old = len(array)
        grow(array, length)
        array[old:] = 77

    game, grow = ladder.game("pig", target=6), states._grow
    whole = ladder.solve(game)
    monkeypatch.setattr(states, "_grow", soil)
    monkeypatch.setattr(states, "_STEP", 64)
    assert ladder.solve(game).moves.equals(whole.moves)


def test_the_work_after_listing_the_states_is_stopped_too():
    plain, dicey = (states.States(race(3, odds=odds), 100, 1) for odds in (None, lambda *_: 1))
    results, _ = Results(plain), Expectations(dicey)
    plain.stop[0] = dicey.stop[0] = True
    for work in (lambda: results.appraise(plain.root), dicey.tags, lambda: dicey.reach(2)):
        with pytest.raises(TooLarge, match="Raise time_limit"):
            work()


def test_a_ladder_stops_looking_for_the_first_choice():
    played = []
    ladders._first_moves(compiled(race(1000, played=played, odds=lambda *_: 1)), -np.inf)
    assert not played


@pytest.mark.parametrize("ended", [0, 1])
def test_a_review_is_empty_if_two_random_games_do_not_fit(monkeypatch, ended):
    limits, played = [], ladder.self_play(race(3), 1, games=1).iloc[:ended]
    monkeypatch.setattr(
        reviews, "self_play", lambda *_, time_limit, **__: (limits.append(time_limit), played)[1]
    )
    monkeypatch.setattr(reviews, "time", SimpleNamespace(monotonic=lambda: sum(limits)))
    found = ladder.review(race(3), 10)
    assert limits == [1, 4.5]
    assert (len(found.games), len(found.strengths), len(found.openings), found.states) == (0, 0, 0, 0)
    assert not any([found.ladder, found.solution, found.shortest, found.shortest_is_proved, found.faults])
    assert "Raise time_limit" in repr(found)


def test_an_empty_review_can_be_compared_and_drawn(monkeypatch):
    pair = [ladder.review(race(plies), max_iterations=1) for plies in (1, 2)]
    monkeypatch.setattr(reviews, "self_play", lambda *_, **__: pair[0].games.iloc[:0])
    empty = ladder.review(race(3))
    assert repr(pair[0]).startswith("Review(game=")
    assert ladder.differences([empty, *pair]).equals(ladder.differences(pair))
    assert ladder.differences([empty, empty]).empty
    for shown in ([empty], [empty, *pair]):
        figure = plots.by_strength(shown)
        figure.draw_without_rendering()
        assert figure.legends[0].get_texts()[0].get_text() == "Race: no games in time"


def test_a_review_refuses_forced_moves_without_end():
    with pytest.raises(ValueError, match="has not ended after 10,000 plies"):
        ladder.review(race(-1, mask=1), 1000, n_jobs=1)


@pytest.mark.parametrize(("deadline", "end", "kept"), [(3, 1000, 0), (1000, 20, 0), (1000, 1000, 8)])
def test_openings_that_need_no_play_still_take_time(monkeypatch, deadline, end, kept):
    work, ticks = reviews._Work(race(1, mask=0xFF), 1000, 0, 1, 1), count()
    work.play_at_random()
    work.end = end
    monkeypatch.setattr(reviews, "time", SimpleNamespace(monotonic=lambda: next(ticks)))
    work.try_openings(deadline)
    assert len(work.openings) == kept
    assert next(ticks) <= (min(deadline, end) + 2)


def test_a_hosted_search_must_fit_twice_at_the_slowest_pace(monkeypatch):
    spent, costs = [], iter([10, 1])
    monkeypatch.setattr(hosting, "search", lambda *_: spent.append(next(costs)))
    monkeypatch.setattr(
        hosting, "time", SimpleNamespace(time=lambda: sum(spent), monotonic=lambda: sum(spent))
    )
    host = hosting.Host(None, 1, np.zeros(1, bool), 30)
    for _ in range(2):
        host._search(None, 100, None)
    assert (host._has_time(None, 90), host._has_time(None, 100)) == (True, False)


def test_a_search_of_openspiel_in_python_is_stopped_and_its_move_is_not_made(monkeypatch):
    require("pyspiel")
    from gamesbook.ladder._openspiel import searching

    def select(*arguments):
        chosen.append(stop.fill(True))
        return original(*arguments)

    stop, chosen, original = np.zeros(1, bool), [], searching._select
    monkeypatch.setattr(searching, "_select", select)
    rules = compiled(ladder.from_openspiel("tic_tac_toe", cap=1))
    trail = np.array([rules.start] * 2)
    assert hosting.Host(rules, 1, stop, np.inf).play(trail, np.array([1000, 1000]), 0) is None
    assert len(chosen) == 1
