"""Winning the war in a game too large to solve: a population of plans, trained against its own best counters.

Answering the last best reply, as fictitious play does, goes round in circles. This descends instead. A crowd of
attackers keeps track of the population's weak spots, and its plans shift a few soldiers at a time to do better
against the most dangerous of them.
"""

import dataclasses
import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from gamesbook import blotto
from gamesbook._core.annotations import Workers, checked, checked_except
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress, run_jobs
from gamesbook.blotto.rules import Integers
from gamesbook.blotto.space import share_out
from gamesbook.equilibrium.game import kernels
from gamesbook.equilibrium.game.mixes import Mix, Plan
from gamesbook.equilibrium.game.rules import Game, as_game, weighted_totals
from gamesbook.equilibrium.matrix.program import Floats

MAX_POPULATION = 100_000
_MANY_COPIES = 8  # of the average plan, from which weighing it is quicker than listing it so often
MAX_ROUNDS = 100_000
_WORK_PER_JOB = 50_000_000  # in plans x moves x opponents; about a hundredth of a second
_MOVES = 10  # that a plan tries in a round


@checked
@dataclasses.dataclass(frozen=True)
class Attack:
    """What a search could do to a mix. The payoffs are the attacker's.

    Attributes
    ----------
    plan
        The best counter found.
    found
        Its exact average payoff. Between equal armies, this is a **lower** bound on exploitability.
    bound
        A payoff that no plan exceeds. Between equal armies, it is an upper bound on exploitability.
    """

    plan: Plan
    found: Fraction
    bound: float


@checked_except("values")
def approximate_blotto(
    soldiers: int,
    enemy: int,
    values: Iterable[float],
    *,
    plans: int = 5000,
    rounds: int = 400,
    seed: int = 0,
    n_jobs: Workers | None = None,
) -> Mix:
    """Return a mix for the first army that is hard to beat under the sign payoff. `attack` measures how hard.

    Parameters
    ----------
    soldiers, enemy, values
        As for `Game`. Swap the armies to get the enemy's mix.
    plans
        The size of the population. Four times as many roughly halve the exploitability, in 16 times the time.
    rounds
        Of training.
    seed
        The same seed gives the same mix, at any number of workers.
    n_jobs : int or None
        Workers; by default every core, or what ``joblib.parallel_config`` says.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> mix = equilibrium.approximate_blotto(12, 10, [1, 1, 1, 1], plans=1000)
    >>> game = equilibrium.Game(12, 10, [1, 1, 1, 1])
    >>> equilibrium.exploitability(mix, game) < 0.05
    True
    """
    game = Game(soldiers, enemy, values)
    size, rounds = (
        whole_number(plans, "plans", 100, MAX_POPULATION),
        whole_number(rounds, "rounds", 1, MAX_ROUNDS),
    )
    walker = _Walker(game, seed, n_jobs)
    rng, population, attackers = (
        walker.rng,
        walker.start(game.soldiers, size),
        walker.start(game.enemy, size // 3),
    )
    # A population's payoffs are uncertain by about 1 / sqrt(size), so that sets the temperature.
    schedule = zip(
        np.geomspace(1, 0.12, rounds) / math.sqrt(size), np.geomspace(0.4, 0.02, rounds), strict=True
    )
    for temperature, share in progress(schedule, "Training", rounds):
        attackers, danger = walker.walk(attackers, population, _MOVES, temperature)
        threat = attackers[_resample(np.exp((danger - danger.max()) / (12 * temperature)), len(attackers))]

        learners = rng.choice(size, math.ceil(share * size), replace=False)
        moved, fitness = walker.walk(population[learners], threat, _MOVES, 0)
        ranked, few = np.argsort(fitness, kind="stable"), len(learners) // 30
        moved[ranked[:few]] = moved[ranked[::-1][:few]]  # lets weight pass between distant plans
        population[learners] = moved

        weakest = np.argsort(danger, kind="stable")[: len(attackers) // 10]
        attackers[weakest] = walker.resize(rng.choice(population, len(weakest)), game.enemy)
    return Mix(population[np.lexsort(population.T[::-1])])


@checked_except("game")
def attack(
    strategy: Any,
    game: Game,
    starts: int = 1000,
    seed: int = 0,
    *,
    time_limit: float | None = 0,
    n_jobs: Workers | None = None,
) -> Attack:
    """Return the enemy's best counter to a mix that simulated annealing finds, under the sign payoff.

    Parameters
    ----------
    strategy
        The first army's mix.
    game
        The game.
    starts
        How many searches. Half start from the mix's own plans, and half at random.
    seed
        The same seed gives the same search, at any number of workers.
    time_limit
        Seconds in which branch and bound may prove an upper bound, as in `blotto.best_response`.
        The searches come first. The enemy must not be the smaller army.
    n_jobs : int or None
        Workers; by default every core, or what ``joblib.parallel_config`` says.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> game = equilibrium.Game(6, 6, [1, 1, 1])
    >>> equilibrium.attack(game.allocations(), game).found
    Fraction(9, 28)
    """
    mix, starts = as_game(game).check(strategy), whole_number(starts, "starts", 1, blotto.MAX_STARTS)
    if game.payoff != "sign":
        raise ValueError("attack is for the sign payoff. Under margin, best_counter is exact at any size.")
    if time_limit and not 0 < game.enemy >= game.soldiers:
        raise ValueError(
            "Branch and bound needs an enemy at least as large as the first army. Set time_limit to 0."
        )
    walker, chances = _Walker(game, seed, n_jobs), mix.probabilities
    drawn = _resample(chances, min(sum(mix.whole_weights), MAX_POPULATION))
    target, copies = mix.plans[drawn], None
    if len(drawn) > _MANY_COPIES * len(mix):
        target, copies = mix.plans, np.bincount(drawn, minlength=len(mix))
    own = walker.resize(walker.rng.choice(mix.plans, starts // 2, p=chances), game.enemy)
    attackers = np.concatenate([own, walker.start(game.enemy, starts - len(own))])
    for temperature in progress(np.geomspace(0.5, 0.02, 12) / math.sqrt(len(mix)), "Annealing"):
        attackers, _ = walker.walk(attackers, target, 4 * len(game.values), temperature, copies)
    attackers, scores = walker.walk(attackers, target, 20 * len(game.values), 0, copies)
    finalists, bound = attackers[np.argsort(-scores, kind="stable")[:100]].astype(np.int64), 1.0
    if time_limit:
        field = as_field(mix, game.swapped())
        proof = blotto.best_response(field, time_limit, 1, n_jobs=n_jobs)
        # The field's weights may have been rounded, which can move a score by this much at most.
        rounding = abs(field.whole_weights / field.whole_weights.sum() - chances).sum()
        finalists, bound = np.vstack([finalists, proof.plans]), min(proof.bound + float(rounding), 1)
    nets, total = weighted_totals(game, mix, finalists)
    return Attack(tuple(finalists[nets.argmin()].tolist()), Fraction(-nets.min(), total), bound)


@checked
def as_field(mix: Mix, game: Game | blotto.Rules) -> blotto.Field:
    """Return `mix` as a weighted tournament field, with the first army's budget and the castles of `game`."""
    weights = mix.whole_weights
    rules = blotto.Rules(game.values, game.soldiers)
    return blotto.Field(
        mix.plans, rules, weights=weights.astype(int) if sum(weights) < 2**30 else mix.probabilities
    )


class _Walker:
    """Draws plans and moves them about. Each batch gets its seed before the work is divided."""

    def __init__(self, game: Game, seed: int, n_jobs: int | None) -> None:
        self.rng, self.n_jobs = np.random.default_rng(whole_number(seed, "seed", 0)), n_jobs
        self.largest = max(game.soldiers, game.enemy)
        self.values = np.array(game.whole_values, kernels.narrowest(game.whole_values, self.largest))

    def start(self, soldiers: int, count: int) -> Integers:
        """Draw plans that send each castle a random amount in proportion to its value."""
        return self.resize(self.rng.random((count, len(self.values))) * self.values, soldiers)

    def resize(self, plans: Any, soldiers: int) -> Integers:
        """Scale `plans` to send `soldiers`."""
        weights = np.where(plans.any(axis=1, keepdims=True), plans, self.values).astype(float)
        return share_out(weights, soldiers).astype(self.values.dtype)

    def walk(
        self,
        plans: Integers,
        opponents: Integers,
        moves: int,
        temperature: float,
        copies: Integers | None = None,
    ) -> tuple[Integers, Floats]:
        """Let each plan try random moves, and keep any that is no worse, or by Metropolis's rule a little worse."""
        castles, troops = len(self.values), np.array(opponents.T, self.values.dtype, order="C")
        crowd = len(opponents) if copies is None else int(copies.sum())
        step = 1 + _WORK_PER_JOB // ((moves + castles) * (crowd + 1000))
        firsts = range(0, len(plans), step)
        batches = [
            (plans[i : i + step], seed)
            for i, seed in zip(firsts, self.rng.integers(2**63, size=len(firsts)), strict=True)
        ]
        stride = 1 + 0.15 * self.largest / castles
        done = run_jobs(
            _walk,
            batches,
            troops,
            self.values,
            moves,
            stride,
            temperature,
            copies,
            description="Moving soldiers",
            n_jobs=self.n_jobs,
        )
        reached, scores = (np.concatenate(part) for part in zip(*done, strict=True))
        return reached, scores


def _walk(
    batch: tuple[Integers, int],
    troops: Integers,
    values: Integers,
    moves: int,
    stride: float,
    temperature: float,
    copies: Integers | None,
) -> tuple[Integers, Floats]:
    plans, rng = batch[0], np.random.default_rng(batch[1])
    shape = (len(plans), moves)
    tries = np.dstack([*rng.integers(len(values), size=(2, *shape)), rng.geometric(1 / stride, shape)])
    return kernels.wander(plans, tries, rng.exponential(temperature, shape), troops, values, copies)


def _resample(weights: Floats, count: int) -> Integers:
    """Return `count` indices that occur in the proportions of `weights`, as nearly as can be."""
    return np.searchsorted(np.cumsum(weights / weights.sum()), (np.arange(count) + 0.5) / count)
