"""The odds in plain words, for use at the table."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gamesbook.risk.routes import Armies, Floats, OutOfReach, Route, RulesOfEach, central_range, plan_route
from gamesbook.risk.rules import CLASSIC, armies

if TYPE_CHECKING:
    from gamesbook.risk.campaigns import Campaign

_UNCOMPILED = 200  # a side. Up to here, working roll by roll takes less time than loading Numba.


def percent(chance: float, possible: bool = False) -> str:
    """Return a chance as text that rounds neither a long shot to 0% nor a near certainty to 100%.

    A chance of 0 is taken to be exact, unless the event is known to be `possible`.

    Examples
    --------
    >>> from gamesbook.risk import summary
    >>> summary.percent(0.5676), summary.percent(0.99999), summary.percent(2.5e-5), summary.percent(3e-40)
    ('56.8%', 'over 99.9%', '1 in 40,000', '3.0e-40')
    """
    if chance > 0.999:
        return "over 99.9%"
    if chance >= 0.001:
        return f"{chance:.1%}"
    if chance >= 1e-9:
        return f"1 in {float(f'{1 / chance:.2g}'):,.0f}"
    if chance >= 1e-300:
        return f"{chance:.1e}"
    return "under 1e-300" if chance or possible else "0%"


def kept(result: "Campaign") -> str:
    """Say how many attackers a successful campaign leaves.

    Examples
    --------
    >>> from gamesbook import risk
    >>> from gamesbook.risk import summary
    >>> summary.kept(risk.campaign(20, [3, 4, 5]))
    '9.3 on average; 4 to 14 in at least 8 wins out of 10'
    """
    if result.survivors.empty:
        raise ValueError("This campaign cannot succeed, so it has no survivors.")
    return _kept(result.survivors.index.to_numpy(), np.asarray(result.survivors, float))


def _kept(left: NDArray[np.int64], chances: Floats) -> str:
    low, high = central_range(left, chances, 0.8)
    if len(left) == 1:
        return f"exactly {low:,}"
    usual = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    return f"{left @ (chances / chances.sum()):,.1f} on average; {usual} in at least 8 wins out of 10"


def odds_report(
    attackers: int,
    territories: Armies,
    *,
    target: float | None = None,
    garrison: Armies = 1,
    rules: RulesOfEach = CLASSIC,
    retreat_at: int = 0,
    reserve: int = 0,
    rounds: int | None = None,
) -> str:
    """Describe a `campaign`, and the attackers needed for a `target` chance if one is given."""
    route = plan_route(territories, garrison, rules, retreat_at, reserve, rounds)
    return describe(armies(attackers, "attackers"), route, target)


def describe(attackers: int, route: Route, target: float | None) -> str:
    """Do as `odds_report`, for a route that has been checked."""
    route = replace(route, uncompiled=_UNCOMPILED)
    defenders, farthest = [each.defenders for each in route.territories], route.farthest(attackers)

    def chance(value: float, battles: int) -> str:
        """Tell a certainty, after so many `battles`, from what only rounds to one."""
        return "100%" if value == 1 and not any(defenders[:battles]) else percent(value, battles < farthest)

    row = "{:>9}  {:>9}  {:>12}  {:>12}  {:>11}".format
    table = ["", row("Territory", "Defenders", "Reach it", "Take it", "Survivors")]
    fought: Iterable[tuple[float, Floats]] = route.advance(attackers)
    if max(attackers, *defenders) > _UNCOMPILED:
        from gamesbook._core.jobs import progress

        fought = progress(fought, "Territories", len(defenders))
    for stage, (reach, wins) in enumerate(fought):
        take, (left,) = float(wins.sum()), wins.nonzero()
        taken = "100%" if take == 1 and not any(defenders[: stage + 1]) else percent(take, stage < farthest)
        survivors = f"{left @ (wins[left] / take):,.1f}" if take else "-"
        table.append(row(stage + 1, f"{defenders[stage]:,}", chance(reach, stage), taken, survivors))
    goal = "the territory" if len(defenders) == 1 else f"all {len(defenders)} territories"
    lines = [*_terms(attackers, route), "", f"Chance to take {goal}: {taken}"]
    if take >= 1e-300:
        lines.append(f"Survivors if you do: {_kept(left, wins[left])}")
    if target is not None:
        try:
            lines.append(f"Attackers needed for {100 * target:.10g}%: {route.needed(target):,}")
        except OutOfReach as reason:
            lines.append(str(reason))
    return "\n".join(lines + table * (len(defenders) > 1))


def _terms(attackers: int, route: Route) -> Iterable[str]:
    defenders, garrisons, rules = zip(*route.territories, strict=True)
    yield f"{attackers:,} attacking {' then '.join(f'{each:,}' for each in defenders)}"
    yield f"Attackers exclude the army that must stay behind: you have {attackers + 1:,} on the territory."
    for kind in dict.fromkeys(rules):
        where = ", ".join(str(number) for number, each in enumerate(rules, 1) if each == kind)
        yield f"Rules{f' in territory {where}' * (len(set(rules)) > 1)}: {kind}."
    if stays := garrisons[:-1]:
        stays = stays[:1] if len(set(stays)) == 1 else stays
        yield f"You leave {', '.join(map(str, stays))} in each conquest but the last."
    if route.retreat_at:
        yield f"You stop when your attackers are down to {route.retreat_at:,} or fewer."
    if route.reserve:
        yield f"You keep {route.reserve:,} of your attackers out of the dice."
    if route.rounds:
        yield f"You give up on a territory after {route.rounds} roll{'s' * (route.rounds > 1)}."
