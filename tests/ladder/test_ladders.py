import json
import signal
import subprocess
import sys
import time
from itertools import count, islice
from types import SimpleNamespace

import ladder_reference as reference
import numpy as np
import pytest

from gamesbook import ladder
from gamesbook.ladder import ladders, matches

TIC_TAC_TOE = ladder.game("tic_tac_toe")
FORMAT_1 = """
{"format": 1, "settings": {"game": "Tic Tac Toe", "cap": null, "rules": "62a13b3b927cfc74ad43f645",
"seed": 0, "games": 1000, "threshold": 0.6, "exploration": 1.4142135623730951, "sequential": false},
"matches": [{"number": 1, "weak": 1, "strong": 2, "wins": 1000, "draws": 0, "losses": 0, "first_wins": 500}]}
"""
SMALL = {"max_iterations": 40, "games": 200}


@pytest.fixture(scope="module")
def full():
    return ladder.build(TIC_TAC_TOE, max_iterations=1000)


def assert_same(one, other):
    assert one.matches.equals(other.matches)
    assert one.levels.equals(other.levels)
    assert one.self_play.equals(other.self_play)


@pytest.mark.parametrize(
    ("first_moves", "figure"),
    [
        (7, 747),
        (10, 90),
        (12, 8615),
        (12, 112948),
        (27, 3835),
        (15, 30726),
        (9, 241691),
        (12, 471812),
        (81, 18530),
    ],
)
def test_the_schedule_passes_through_the_figures_in_the_article(first_moves, figure):
    rungs = list(islice(ladders.schedule(first_moves), 200))
    assert rungs[: first_moves - 1] == list(range(2, first_moves + 1))
    assert figure in rungs


@pytest.mark.slow
def test_the_default_is_the_procedure_in_the_article(full):
    top, levels = 1, [1]
    assert full.matches["strong"].tolist() == [*range(2, 10), *(round(9 * 1.1**k) for k in range(1, 50))]
    for match in full.matches.itertuples():
        bound = reference.wilson((match.wins + match.draws / 2) / 1000, 1000)
        assert (match.weak, match.wins + match.draws + match.losses) == (top, 1000)
        assert (match.lower, match.promoted) == (pytest.approx(bound), bound > 0.6)
        if bound > 0.6:
            levels.append(top := match.strong)
    assert full.levels["iterations"].to_dict() == dict(enumerate(levels, start=1))
    assert (full.self_play["iterations"], full.self_play["games"]) == (960, 1000)


@pytest.mark.slow
def test_tic_tac_toe_has_seven_levels_and_ends_in_draws(full):
    assert (full.depth, full.value) == ("7", 0)
    assert 0.5 < full.levels["draws"].iloc[-1] / 1000 < 0.75


def test_an_unconverged_count_is_a_lower_bound():
    short = ladder.build(TIC_TAC_TOE, **SMALL)
    assert (short.depth, short.converged, short.value) == (f"{len(short.levels)}+", False, None)
    assert ladder.build(TIC_TAC_TOE, max_iterations=1).depth == "1+"


def test_colours_alternate():
    """Whoever begins this game wins it."""
    game = ladder.Game(
        "Begin", (0,), lambda state, player: 0b111, lambda state, player, move: (state, ladder.WIN)
    )
    result = ladder.build(game, max_iterations=5)
    assert result.matches[["wins", "losses"]].eq(500).all(axis=None)
    assert (result.depth, result.value) == ("1", 1)


def test_a_higher_threshold_gives_fewer_levels():
    low, high = (len(ladder.build(TIC_TAC_TOE, threshold=t, **SMALL).levels) for t in (0.5, 0.75))
    assert low > high


@pytest.mark.slow
@pytest.mark.parametrize("sequential", [False, True])
def test_workers_and_batches_do_not_matter(monkeypatch, sequential):
    alone = ladder.build(TIC_TAC_TOE, sequential=sequential, n_jobs=1, **SMALL)
    monkeypatch.setattr(matches, "_BATCH", 900)
    assert_same(alone, ladder.build(TIC_TAC_TOE, sequential=sequential, n_jobs=3, **SMALL))
    assert not alone.matches.equals(ladder.build(TIC_TAC_TOE, 1, sequential=sequential, **SMALL).matches)


@pytest.mark.slow
def test_sequential_matches_find_as_many_levels_in_fewer_games(full):
    quick = ladder.build(TIC_TAC_TOE, max_iterations=1000, sequential=True)
    assert quick.depth == full.depth
    assert quick.matches["games"].sum() < full.matches["games"].sum() / 2


@pytest.mark.slow
@pytest.mark.parametrize("chance", [0.5, 0.6, 0.63, 0.66, 0.8])
def test_a_sequential_verdict_seldom_differs_from_the_full_one(monkeypatch, chance):
    rng, differences = np.random.default_rng(0), 0
    referee = matches.Referee(TIC_TAC_TOE, 0, 1000, 0.6, 1, True, 1)
    for _ in range(300):
        wins = rng.random(1000) < chance
        results = iter(np.where(wins == (np.arange(1000) % 2 == 0), 2, 0))
        monkeypatch.setattr(
            matches.Referee, "_play_games", lambda *a, r=results: np.fromiter(r, int, len(a[2]))
        )
        differences += (referee.play(1, 1, 2).score >= referee.needed) != (
            reference.wilson(wins.mean(), 1000) > 0.6
        )
    assert differences / 300 < 0.05


def test_the_time_limit_ends_the_climb_early_on_the_same_path(monkeypatch, full):
    ticks = count()
    monkeypatch.setattr(ladders, "time", SimpleNamespace(monotonic=lambda: next(ticks)))
    short = ladder.build(TIC_TAC_TOE, time_limit=30)
    assert 10 < len(short.matches) < 15
    assert short.matches.equals(full.matches.head(len(short.matches)))
    assert short.self_play["iterations"] == short.matches["strong"].iloc[-1]


def test_the_outcome_chain_starts_at_random_play_and_ends_at_the_last_match(full):
    chain = ladder.outcome_chain(TIC_TAC_TOE, [960, 1])
    assert chain.loc[1].tolist() == pytest.approx(np.array([737, 160, 363]) / 1260, abs=0.04)
    assert chain.loc[960].tolist() == full.self_play[chain.columns].tolist()


def test_a_checkpoint_replays_nothing_and_takes_a_new_budget(tmp_path, monkeypatch):
    path, longer = tmp_path / "new" / "ladder.json", SMALL | {"max_iterations": 60}
    first = ladder.build(TIC_TAC_TOE, checkpoint=path, **SMALL)
    assert_same(ladder.build(TIC_TAC_TOE, checkpoint=path, **longer), ladder.build(TIC_TAC_TOE, **longer))
    monkeypatch.delattr(matches.Referee, "play")
    assert_same(ladder.build(TIC_TAC_TOE, checkpoint=path, **SMALL), first)
    assert list(path.parent.iterdir()) == [path]


def interrupted(code, ready, how):
    """Run `code` in a process, signal it once `ready()`, and return its exit status."""
    start = "import signal; signal.signal(2, signal.default_int_handler); from gamesbook.ladder import *; "
    with subprocess.Popen([sys.executable, "-c", start + code], stderr=subprocess.DEVNULL) as process:
        try:
            while not ready() and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(how)
            return process.wait(timeout=300)
        finally:
            process.kill()


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_result(tmp_path, full):
    path = tmp_path / "ladder.json"
    code = f"build(game('tic_tac_toe'), max_iterations=10**6, checkpoint={str(path)!r})"

    def played():
        return len(json.loads(path.read_text())["matches"]) if path.exists() else 0

    assert interrupted(code, lambda: played() > 20, signal.SIGKILL) == -signal.SIGKILL
    assert_same(ladder.build(TIC_TAC_TOE, max_iterations=1000, checkpoint=path), full)


@pytest.mark.slow
@pytest.mark.parametrize("call", ["perft(g, 30)", "outcome_chain(g, [10**6], n_jobs=2)"])
def test_ctrl_c_stops_work_that_would_take_days(tmp_path, call):
    path = tmp_path / "begun"
    warm = "g = game('dao'); perft(g, 3); survey(g, 1); import threading"
    code = f"{warm}; threading.Timer(0.5, open, [{str(path)!r}, 'w']).start(); {call}"
    assert interrupted(code, path.exists, signal.SIGINT) == -signal.SIGINT


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "seed 0, not 1"),
        ({"games": 100}, "games 1000, not 100"),
        ({"threshold": 0.7}, "threshold 0.6, not 0.7"),
        ({"exploration": 1}, "exploration"),
        ({"sequential": True}, "sequential False, not True"),
        ({"game": ladder.game("hex")}, "game 'Tic Tac Toe', not 'Hex 3x3'"),
        ({"game": ladder.game("tic_tac_toe", cap=5)}, "cap None, not 5"),
        ({"game": ladder.Game(**vars(TIC_TAC_TOE) | {"start": (1, 2)})}, "other rules"),
        (
            {"game": ladder.Game(**vars(ladder.game("achi", cap=None)) | {"name": "Tic Tac Toe"})},
            "other rules",
        ),
    ],
)
def test_a_checkpoint_with_other_settings_is_refused_and_kept(tmp_path, change, message):
    arguments = {"game": TIC_TAC_TOE, "max_iterations": 2, "checkpoint": tmp_path / "ladder.json"}
    ladder.build(**arguments)
    before = arguments["checkpoint"].read_bytes()
    with pytest.raises(ValueError, match=f"was made with {message}"):
        ladder.build(**arguments | change)
    assert arguments["checkpoint"].read_bytes() == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-20], "damaged"),
        (lambda text: "[1, 2]", "not a ladder's checkpoint"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "format 2"),
        (lambda text: text.replace('"wins": ', '"wins": 1'), "impossible"),
        (lambda text: text.replace('"weak": 1', '"weak": "1"'), "impossible"),
    ],
)
def test_a_damaged_checkpoint_is_refused(tmp_path, damage, message):
    path = tmp_path / "ladder.json"
    ladder.build(TIC_TAC_TOE, max_iterations=2, checkpoint=path)
    path.write_text(damage(path.read_text()))
    with pytest.raises(ValueError, match=message):
        ladder.build(TIC_TAC_TOE, max_iterations=2, checkpoint=path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"max_iterations": 0}, "max_iterations must be at least 1"),
        ({"time_limit": -1}, "time_limit"),
        ({"threshold": 60}, "threshold must be"),
        ({"games": 999}, "must be even"),
        ({"games": 4}, "Play more games"),
        ({"sequential": "no"}, "True or False"),
        ({"checkpoint": 3}, "path of a file"),
        ({"checkpoint": f"{__file__}/ladder.json"}, "Cannot write"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        ladder.build(TIC_TAC_TOE, **arguments)


def test_a_checkpoint_of_format_1_still_resumes(tmp_path):
    path = tmp_path / "ladder.json"
    path.write_text(FORMAT_1)
    result = ladder.build(TIC_TAC_TOE, max_iterations=2, checkpoint=path)
    assert result.matches.wins.tolist() == [1000], "the stored match, which no real one would equal"


@pytest.mark.slow
def test_a_readers_edit_is_noticed_in_the_code_unless_python_has_changed(tmp_path):
    def matches_game(unreachable):
        def play(state, player, move):
            return (state[0] - move,), ladder.WIN if state[0] == unreachable else ladder.NEXT

        return ladder.Game("Matches", (5,), lambda state, _: 6 & (2 << state[0]) - 1, play, stuck=ladder.LOSS)

    path = tmp_path / "ladder.json"
    first = ladder.build(matches_game(8), max_iterations=3, checkpoint=path)
    with pytest.raises(ValueError, match="other rules"):
        ladder.build(matches_game(9), max_iterations=3, checkpoint=path)
    path.write_text(path.read_text().replace(sys.implementation.cache_tag, "cpython-310"))
    assert_same(first, ladder.build(matches_game(9), max_iterations=3, checkpoint=path))
    with pytest.raises(ValueError, match="is a folder"):
        ladder.build(TIC_TAC_TOE, checkpoint=tmp_path)


def test_a_generator_expression_in_a_rule_gets_its_remedy():
    def moves(state, player):
        return sum(1 << move for move in (1, 2) if move <= state[0])

    game = ladder.Game(
        "Sum", (5,), moves, lambda s, _, move: ((s[0] - move,), ladder.NEXT), stuck=ladder.LOSS
    )
    with pytest.warns(UserWarning, match="with a for loop"):
        assert ladder.solve(game).winning_moves == (5 % 3,)
