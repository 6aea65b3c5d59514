"""Checkpoints, estimates of the work, and time limits."""

import json
import math
import shutil
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamesbook import blotto, stored
from gamesbook._core.checkpoints import Checkpoint
from gamesbook.blotto import _ascent, climbing, matches
from gamesbook.blotto.proof import branching, descent, plateau, problem, solver, state
from gamesbook.blotto.proof.state import Proof

pytestmark = pytest.mark.slow
FIRST_FORMAT = Path(__file__).with_name("proof-1.json")  # round 1, stopped in its last claim


def crowd(entries, castles, soldiers, **options):
    rules = blotto.Rules(range(1, castles + 1), soldiers, **options)
    return blotto.Field(blotto.random_plans(rules, entries, sampling="by_value"), rules)


def stopped(field, waves, fault=KeyboardInterrupt, **options):
    """Return the result of a proof that is interrupted after so many waves."""
    done, advance = count(1), Proof.advance_claim

    def interrupt(self, *work):
        advance(self, *work)
        if next(done) == waves:
            raise fault

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Proof, "advance_claim", interrupt)
        return blotto.best_response(field, **options)


@pytest.mark.parametrize("options", [{}, {"step": 0.5}, {"scoring": blotto.RunBonus()}])
def test_a_proof_in_many_pieces_is_the_unbroken_one(tmp_path, monkeypatch, options):
    monkeypatch.setattr(descent, "_QUICK", 0)  # so that it makes several claims
    field, file = crowd(150, 6, 30, **options), tmp_path / "proof.json"
    whole, pieces = blotto.best_response(field), [stopped(field, 7, checkpoint=file)]
    while not pieces[-1].complete:
        pieces.append(stopped(field, 7, checkpoint=file))
    bounds = [piece.bound for piece in pieces]
    assert bounds == sorted(bounds, reverse=True)
    assert len(set(bounds)) > 2
    assert (pieces[-1].plans, pieces[-1].record, pieces[-1].boxes_left) == (whole.plans, whole.record, 0)
    assert pieces[-1].boxes < 2 * whole.boxes
    assert blotto.best_response(field, 0, checkpoint=file).proved


def test_a_proof_that_crashes_keeps_its_last_timed_save(tmp_path, monkeypatch):
    monkeypatch.setattr(descent, "_QUICK", 0)
    monkeypatch.setattr(Checkpoint, "is_due", True)
    field, file = crowd(150, 6, 30), tmp_path / "proof.json"
    with pytest.raises(MemoryError):
        stopped(field, 7, MemoryError, checkpoint=file)
    assert json.loads(file.read_text())["state"]["boxes"] > 0
    assert blotto.best_response(field, checkpoint=file).plans == blotto.best_response(field).plans


def test_a_checkpoint_of_the_first_format_resumes(round_1, tmp_path):
    file = shutil.copy(FIRST_FORMAT, tmp_path)
    assert blotto.best_response(round_1, 0, checkpoint=file).boxes > 10**6
    result = blotto.best_response(round_1, checkpoint=file)
    assert (result.record, len(result.plans), result.complete) == (blotto.Record(1272, 4, 111), 2, True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda field: {"field": field.subset(range(1, 1387))}, "other entries"),
        (lambda field: {"field": blotto.Field(field.plans, field.rules, weights=field.rows)}, "or weights"),
        (lambda field: {"field": blotto.Field(field.plans, blotto.Rules(ranking="wins"))}, "ranking"),
        (lambda field: {"field": blotto.Field(field.plans, blotto.Rules(range(2, 12)))}, "values"),
        (
            lambda field: {"field": blotto.Field(field.plans, blotto.Rules(scoring=blotto.RunBonus()))},
            "scoring",
        ),
        (lambda field: {"field": field, "max_plans": 1}, "max_plans"),
    ],
)
def test_a_checkpoint_of_other_work_is_refused_and_kept(round_1, tmp_path, change, message):
    file = Path(shutil.copy(FIRST_FORMAT, tmp_path))
    with pytest.raises(ValueError, match=message):
        blotto.best_response(**change(round_1), checkpoint=file)
    assert file.read_bytes() == FIRST_FORMAT.read_bytes()


def test_an_edited_checkpoint_cannot_give_a_false_proof(round_1, tmp_path):
    content, file = json.loads(FIRST_FORMAT.read_text()), tmp_path / "proof.json"
    content["state"]["ceiling"] = 0
    file.write_text(json.dumps(content))
    with pytest.raises(ValueError, match="checksum"):
        blotto.best_response(round_1, checkpoint=file)


def boxes_needed(field, need):
    laid_out = problem.prepare(field, lambda: None)
    boxes, total = laid_out.everything, 0
    while len(boxes):
        boxes, _, _, made = branching.explore(boxes, laid_out, need, 10**6)
        total += made
    return total


@given(st.integers(2, 5), st.integers(1, 15), st.integers(1, 40))
@settings(max_examples=20)
def test_enough_probes_count_the_boxes_exactly(castles, soldiers, entries):
    field = crowd(entries, castles, soldiers)
    best = blotto.best_response(field, max_plans=1).record.margin
    assert blotto.proof_size(field, best) == boxes_needed(field, round(best * entries))


def test_a_few_probes_are_right_on_average():
    field = crowd(100, 6, 30)
    best = blotto.best_response(field).record.margin
    sizes = np.array([blotto.proof_size(field, best, 20, seed) for seed in range(100)])
    assert (
        abs(sizes.mean() - boxes_needed(field, round(best * 100))) < 3 * sizes.std() / 10 < sizes.mean() / 2
    )


def test_a_stopped_proof_says_about_how_much_is_left(round_1):
    left = stopped(round_1, 3).boxes_left
    assert 1 / 3 < left / boxes_needed(round_1, 1272 - 111) < 3
    assert math.isnan(blotto.best_response(round_1, 0).boxes_left)


def test_the_stored_estimates_are_current_and_near_the_truth(round_1):
    table, effort = stored.load("blotto-proofs")
    assert table.proved.all()
    assert table.estimates[0][0] == round(blotto.proof_size(round_1, table.margin[0], effort["probes"]))
    assert (table.estimates.map(np.mean) / table.boxes).between(0.7, 1.1).all()


def test_rules_without_boxes_have_no_estimate():
    with pytest.raises(ValueError, match="no boxes"):
        blotto.proof_size(crowd(5, 3, 5, ranking="points"), 0.5)


@pytest.fixture
def clock(monkeypatch):
    """Time passes only as work is done: a second for each 10**9 comparisons by a kernel, or 10**7 in NumPy."""
    now = [0.0]

    def charge(module, name, seconds):
        function = getattr(module, name)

        def charged(*arguments, **options):
            result = function(*arguments, **options)
            now[0] += seconds(result, *arguments)
            return result

        monkeypatch.setattr(module, name, charged)

    charge(
        _ascent, "ascend", lambda result, plans, hill, *_: (result[:, 0] + 1).sum() * hill.troops.size / 1e9
    )
    charge(plateau, "nets", lambda _, plans, field: len(plans) * field.plans.size / 1e9)
    charge(matches, "points", lambda result, plans, *_: result[0].size * plans.shape[-1] / 1e7)
    charge(branching, "explore", lambda result, boxes, laid_out, *_: result[3] * laid_out.box_work / 1e9)
    for module in (climbing, descent, plateau, solver, state):
        monkeypatch.setattr(module, "time", SimpleNamespace(time=lambda: now[0], monotonic=lambda: now[0]))
    return now


@pytest.mark.parametrize(
    ("size", "limit"), [((1387, 51, 1000), 1), ((5000, 200, 1000), 1), ((300, 14, 100), 20)]
)
def test_a_time_limit_holds_at_any_size(clock, size, limit):
    field = crowd(*size)
    result = blotto.best_response(field, limit, n_jobs=1)
    assert limit - 1 < clock[0] < limit + 1.5
    assert result.record == blotto.score(result.plans[0], field)
    assert result.record.margin < result.bound


def test_a_proof_gets_past_climbs_that_never_fit_its_time_limit(clock, tmp_path):
    field, file = crowd(1000, 10, 100), tmp_path / "proof.json"
    pieces = [blotto.best_response(field, np.float64(0.01), checkpoint=file, n_jobs=1) for _ in range(10)]
    assert pieces[-1].boxes > pieces[0].boxes == 0


def test_climbs_made_a_step_at_a_time_end_where_whole_ones_do(round_1, monkeypatch):
    whole = blotto.search(round_1, 20)
    monkeypatch.setattr(climbing, "_WORK_PER_JOB", 1)
    assert blotto.search(round_1, 20).equals(whole)
