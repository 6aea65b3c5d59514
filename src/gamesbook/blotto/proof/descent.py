"""Proving lower and lower ceilings by branch and bound, in waves of jobs."""

import math
import time

import numpy as np
from joblib import Parallel

from gamesbook._core.jobs import pool, progress_bar, task
from gamesbook.blotto.proof import branching, probing
from gamesbook.blotto.proof.problem import prepare
from gamesbook.blotto.proof.state import Proof
from gamesbook.blotto.scoring import as_score, as_tuples

_JOBS = 64  # to a wave, whatever the number of workers, so that they all reach the same result
_BYTES_PER_WAVE = 2**27  # each job copies the field, so a huge one has fewer jobs
_LEAST_WORK, _MOST_WORK = 10**8, 15 * 10**8  # of a job; see `Problem.box_work`
_QUICK = 3 * 10**10  # a proof that takes less work makes no easier claim first
_GROWTH = 6  # how much harder each claim should be to prove than the last
_SPARE = 8  # a claim is skipped unless the whole proof takes this many times as long
_MOST_PROBES = 4000


class Descent:
    """Takes a `Proof` to its end. Each claim is chosen to cost several times the last, so little is wasted."""

    def __init__(self, proof: Proof) -> None:
        self.proof, self.problem = proof, prepare(proof.field, proof.check_the_time)
        self.jobs = int(np.clip(_BYTES_PER_WAVE // self.problem.troops.nbytes, 2, _JOBS))
        self.pace = 0.0  # the seconds that the last wave took for each box of a job's effort
        self.next_probe = proof.boxes + bool(proof.boxes)  # a resumed proof makes some progress first

    def run(self, n_jobs: int | None) -> None:
        """Go on until all is proved, or raise TimeoutError."""
        proof, bar = self.proof, progress_bar(desc="Proving", unit=" boxes", unit_scale=True)
        with bar, pool(n_jobs) as parallel:
            while proof.ceiling >= proof.goal:
                proof.check_the_time()
                if proof.boxes >= self.next_probe:
                    self._probe()
                if proof.claim is None:
                    proof.begin_claim(self._next_need(), self.problem.everything)
                before = proof.boxes
                self._advance(parallel)
                proof.save_now_and_then()
                best, bound = as_score([proof.best[0], proof.ceiling], proof.field)
                left = f", about {proof.boxes_left:.1e} left" * math.isfinite(proof.boxes_left)
                bar.set_postfix_str(f"best {best:.1%}, at most {bound:.1%}{left}", refresh=False)
                bar.update(proof.boxes - before)

    def _next_need(self) -> int:
        """Return the net that the next claim rules out, from the costs of the last two."""
        proof, step = self.proof, (self.proof.ceiling - self.proof.goal) / 16
        costs = [cost for _, cost in proof.claims[-2:]]
        if proof.boxes_left <= max(_QUICK / self.problem.box_work, _SPARE * _GROWTH * sum(costs[-1:])):
            return proof.goal
        if costs:
            growth = costs[1] / costs[0] if costs[1:] and costs[0] else _GROWTH
            step = proof.claims[-1][0] * min(math.log(_GROWTH) / math.log(max(growth, 1.01)), 2)
        return proof.goal if proof.ceiling - 1.3 * step <= proof.goal else proof.ceiling - int(step)

    def _advance(self, parallel: Parallel) -> None:
        """Do a wave of the claim. Until there are some boxes for every job, only cut each in two."""
        proof, problem = self.proof, self.problem
        assert proof.claim is not None
        boxes, need = proof.claim.boxes, max(proof.claim.need, proof.goal)
        if len(boxes) < 4 * self.jobs:
            results = [branching.explore(boxes, problem, need, 2**62, once=True)]
        else:
            # Jobs grow with the proof, so that a short one is shared evenly, and a long one pays little for it.
            work = np.clip(proof.boxes * problem.box_work / (8 * self.jobs), _LEAST_WORK, _MOST_WORK)
            began, effort = time.monotonic(), work / problem.box_work
            effort = int(max(min(effort, proof.seconds_left / self.pace if self.pace else effort), 0)) + 1
            hands = (boxes[first :: self.jobs].copy() for first in range(self.jobs))
            results = parallel(task(branching.explore, hand, problem, need, effort) for hand in hands)
            self.pace = (time.monotonic() - began) * self.jobs / max(sum(made for *_, made in results), 1)
        for _, plans, net, _ in sorted(results, key=lambda result: -result[2]):
            proof.offer(as_tuples(proof.field.rules.from_units(plans)), net)
        # Jobs begin with their last boxes. Putting the small ones there keeps the open boxes few.
        boxes = np.concatenate([left for left, *_ in results])
        order = np.argsort((boxes[:, 0] - boxes[:, 1]).sum(axis=1), kind="stable")
        proof.advance_claim(boxes[order], sum(made for *_, made in results))

    def _probe(self) -> None:
        """Estimate what is left of this claim and the last, for a small share of the work so far."""
        proof, problem, claim = self.proof, self.problem, self.proof.claim
        work = np.clip(proof.boxes * problem.box_work / 10, 10 * _LEAST_WORK, 10 * _MOST_WORK)
        probes = int(np.clip(work / (3000 * problem.box_work), 8, _MOST_PROBES))  # enough for 200 levels
        parts = [(claim.boxes, max(claim.need, proof.goal))] if claim else []
        if claim is None or claim.need > proof.goal:
            parts.append((problem.everything, proof.goal))
        rng = np.random.default_rng(proof.boxes)
        sizes = [
            probing.estimate(boxes, problem, need, probes, rng, proof.check_the_time, work)
            for boxes, need in parts
        ]
        if not math.isnan(sum(sizes)):
            proof.expected = proof.boxes + sum(sizes)
        self.next_probe = proof.boxes + int(20 * work / problem.box_work)
