"""`scan` against scoring every reply, and `harden`."""

import json
import math
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamesbook import blotto, equilibrium, stored
from gamesbook._core.checkpoints import Checkpoint
from gamesbook.equilibrium import Game, Mix
from gamesbook.equilibrium.full_size import scanning, sweeping
from gamesbook.equilibrium.full_size.riddler import RIDDLER

pytestmark = pytest.mark.slow
FIRST_FORMAT = Path(__file__).with_name("scan-1.json")  # `EIGHT`, stopped after one wave
EIGHT = Game(12, 12, range(1, 9))


def eight_mix():
    return Mix([np.roll([0, 5, 1, 2, 0, 3, 1, 0], shift) for shift in range(8)], range(1, 9))


def nets_of(replies, mix, game):
    pairs = zip(mix.plans, mix.whole_weights, strict=True)
    return sum(weight * np.sign(np.sign(replies - plan) @ game.whole_values) for plan, weight in pairs)


@given(
    st.sampled_from([(1, 5), (2, 90), (3, 70), (4, 20), (5, 12), (6, 10), (8, 7)]),
    st.sampled_from([0.5, 1, 1.3]),
    st.sampled_from([1, 30, 10**5, 10**12]),
    st.sampled_from([1, 5, 200]),
    st.integers(0, 1000),
)
@settings(max_examples=80)
def test_the_best_replies_are_those_of_brute_force(size, odds, heaviest, keep, seed):
    (castles, soldiers), rng = size, np.random.default_rng(seed)
    game = Game(soldiers, round(odds * soldiers), [*rng.integers(0, 9, castles - 1).tolist(), 2.5])
    plans = blotto.random_plans(blotto.Rules(game.values, soldiers), int(rng.integers(1, 40)), seed)
    mix = Mix(plans, rng.integers(1, heaviest + 1, len(plans)).tolist())
    replies, total = np.array(game.swapped().allocations()), sum(mix.whole_weights)
    nets, result = nets_of(replies, mix, game), equilibrium.scan(mix, game, keep)
    assert result.payoff == Fraction(int(nets.max()), total) == -game.score(mix, result.plan)

    listed = np.array(result.replies.plan.tolist())
    assert (listed.sum(axis=1) == game.enemy).all()
    assert result.replies.plan.is_unique
    assert result.replies.payoff.tolist() == pytest.approx(nets_of(listed, mix, game) / total)
    thrifty = nets[(replies <= mix.plans.max(axis=0) + 1).all(axis=1)]
    if len(thrifty):
        assert result.replies.payoff.tolist() == pytest.approx(np.sort(thrifty)[::-1][:keep] / total)


@pytest.mark.parametrize("rows", [150_000, 30])
def test_many_plans_and_ties_in_one_sweep(monkeypatch, rows):
    monkeypatch.setattr(sweeping, "_MOST_ROWS", rows)
    game = Game(36, 36, [1, 1, 1, 2, 2])
    mix = Mix(
        blotto.random_plans(blotto.Rules(game.values, 36), 60, sampling="latin").tolist()
        + (36 * np.eye(5)).tolist()
    )
    nets = nets_of(np.array(game.allocations()), mix, game)
    assert equilibrium.scan(mix, game, 500).replies.payoff.tolist() == pytest.approx(
        np.sort(nets)[::-1][:500] / 65
    )


def test_branch_and_bound_agrees_on_ten_castles():
    game = Game(18, 18, range(1, 11))
    mix = Mix(blotto.random_plans(blotto.Rules(game.values, 18), 500, sampling="by_value"))
    proof = blotto.best_response(equilibrium.as_field(mix, game))
    assert equilibrium.scan(mix, game).plan in proof.plans


def test_an_enemy_with_no_soldiers_on_many_castles():
    assert equilibrium.scan([1] * 200, Game(200, 0, [1] * 200)).payoff == -1


def test_a_scan_resumes_from_the_first_format_with_any_workers(tmp_path, monkeypatch):
    whole, file, runs = (
        equilibrium.scan(eight_mix(), EIGHT, 20, n_jobs=1),
        shutil.copy(FIRST_FORMAT, tmp_path),
        [],
    )
    sweep_some = scanning._best_of_some
    monkeypatch.setattr(
        scanning, "_best_of_some", lambda run, *rest: runs.append(run.start) or sweep_some(run, *rest)
    )
    resumed = equilibrium.scan(eight_mix(), EIGHT, 20, checkpoint=file, n_jobs=2)
    assert resumed.replies.equals(whole.replies)
    assert min(runs) == json.loads(FIRST_FORMAT.read_text())["done"] > 0
    runs.clear()
    assert equilibrium.scan(eight_mix(), EIGHT, 20, checkpoint=file).replies.equals(whole.replies)
    assert not runs


def test_a_scan_that_crashes_keeps_its_last_timed_save(tmp_path, monkeypatch):
    file, sweep_some = tmp_path / "scan.json", scanning._best_of_some

    def crash_after_one_run(run, *rest):
        if run.start:
            raise MemoryError
        return sweep_some(run, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "is_due", True)
        patch.setattr(scanning, "_JOBS", 1)
        patch.setattr(scanning, "_best_of_some", crash_after_one_run)
        with pytest.raises(MemoryError):
            equilibrium.scan(eight_mix(), EIGHT, 20, checkpoint=file)
    assert json.loads(file.read_text())["done"] > 0
    resumed = equilibrium.scan(eight_mix(), EIGHT, 20, checkpoint=file)
    assert resumed.replies.equals(equilibrium.scan(eight_mix(), EIGHT, 20).replies)


def test_another_mix_or_an_edit_is_refused(tmp_path):
    file = Path(shutil.copy(FIRST_FORMAT, tmp_path))
    with pytest.raises(ValueError, match="other plans or weights"):
        equilibrium.scan(eight_mix().plans, EIGHT, 20, checkpoint=file)
    file.write_text(json.dumps(json.loads(file.read_text()) | {"done": 300}))
    with pytest.raises(ValueError, match="checksum"):
        equilibrium.scan(eight_mix(), EIGHT, 20, checkpoint=file)


@pytest.mark.parametrize(
    ("strategy", "game", "message"),
    [
        ([1, 1], Game(2, 2, [1, 1], "margin"), "sign payoff"),
        ([1, 1], Game(2, 2, [1, 20_000]), "total"),
        (Mix([[1, 1], [2, 0]], [1, 2**70]), Game(2, 2, [1, 1]), "digits"),
        ([20] * 200, Game(4000, 4000, [1] * 200), "limit"),
    ],
)
def test_what_cannot_be_scanned_is_refused(strategy, game, message):
    with pytest.raises(ValueError, match=message):
        equilibrium.scan(strategy, game)


@pytest.mark.parametrize(("enemy", "value"), [(6, 0), (5, Fraction(4, 9))])
def test_hardening_all_plans_nears_the_published_value(enemy, value):
    game = Game(6, enemy, [1, 1, 1])
    result = equilibrium.harden(game.allocations(), game, float(-value))
    assert result.payoff == -equilibrium.best_counter(result.mix, game).worst_case
    assert 0 <= result.payoff + value < 0.02 < result.course.payoff[0] + value


def test_hardening_never_returns_a_worse_mix():
    mix = Mix(blotto.random_plans(blotto.Rules(EIGHT.values, 12), 300, sampling="by_value"))
    result = equilibrium.harden(mix, EIGHT, 0, scans=3, keep=2)
    assert float(result.payoff) == result.course.payoff.min() <= equilibrium.scan(mix, EIGHT).payoff + 1e-12
    assert result.course.known.tolist() == [0, 2, 4]


def test_hardening_refuses_too_much_before_it_scans(monkeypatch):
    monkeypatch.setattr(blotto, "MAX_ENTRIES", 7)
    with pytest.raises(ValueError, match="keep times scans"):
        equilibrium.harden(eight_mix(), EIGHT, 0)
    with pytest.raises(ValueError, match="plans in a mix"):
        equilibrium.harden(eight_mix(), EIGHT, 0, 1, 1)


def test_the_stored_scans_hold_what_the_book_says():
    (scans, _), (hardening, _) = stored.load("equilibrium-scans"), stored.load("equilibrium-hardening")
    assert scans.replies.tolist() == [math.comb(soldiers + 9, 9) for soldiers in scans.soldiers]
    assert (scans.searched.map(max) <= scans.proved).all()
    full = scans.set_index("soldiers").loc[100]
    assert full.proved == float(RIDDLER.score(full.plan, equilibrium.riddler_mix()))
    attacks, effort = stored.load("equilibrium-attacks")
    assert attacks.found.max() <= full.proved <= effort["bound"]
    first = hardening[hardening.scan == 1].set_index("soldiers").payoff
    assert first.equals(scans.set_index("soldiers").proved[first.index].rename("payoff"))
    assert hardening[hardening.soldiers == 30].payoff.min() < 0.01
