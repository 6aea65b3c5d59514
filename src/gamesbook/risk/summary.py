"""The odds in plain words, for use at the table."""

from gamesbook.risk.campaigns import Armies, Campaign, armies_needed, campaign, check_route
from gamesbook.risk.rules import CLASSIC, Rules, as_rules


def percent(chance: float) -> str:
    """Return a chance as text that rounds neither a long shot to 0% nor a near certainty to 100%.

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
    return f"{chance:.1e}" if chance >= 1e-300 else "0% or under 1e-300"


def kept(result: Campaign) -> str:
    """Say how many attackers a successful campaign leaves.

    Examples
    --------
    >>> from gamesbook import risk
    >>> from gamesbook.risk import summary
    >>> summary.kept(risk.campaign(20, [3, 4, 5]))
    '9.3 on average; 4 to 14 in at least 8 wins out of 10'
    """
    low, high = result.likely_survivors(0.8)
    if len(result.survivors) == 1:
        return f"exactly {low:,}"
    usual = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    return f"{result.expected_survivors:,.1f} on average; {usual} in at least 8 wins out of 10"


def odds_report(
    attackers: int,
    territories: Armies,
    *,
    target: float | None = None,
    garrison: Armies = 1,
    rules: Rules | str = CLASSIC,
    retreat_at: int = 0,
) -> str:
    """Describe a `campaign`, and the attackers needed for a `target` chance if one is given."""
    route, rules = check_route(territories, garrison), as_rules(rules)
    defenders, garrisons = [each for each, _ in route], [stay for _, stay in route[:-1]]
    needed = None
    if target is not None:
        needed = armies_needed(defenders, target, garrison=garrisons, rules=rules, retreat_at=retreat_at)
    result = campaign(attackers, defenders, garrison=garrisons, rules=rules, retreat_at=retreat_at)

    def chance(value: float, stage: int, fought: int) -> str:
        """Tell a certainty, after `stage` garrisons and `fought` battles, from what only rounds to one."""
        if value == 0 and attackers <= sum(garrisons[:stage]) + retreat_at:
            return "0%"
        return "100%" if value == 1 and not any(defenders[:fought]) else percent(value)

    lines = [
        f"{attackers:,} attacking {' then '.join(f'{each:,}' for each in defenders)}",
        f"Attackers exclude the army that must stay behind: you have {attackers + 1:,} on the territory.",
        f"Rules: {rules}.",
    ]
    if garrisons:
        stays = garrisons[:1] if len(set(garrisons)) == 1 else garrisons
        lines.append(f"You leave {', '.join(map(str, stays))} in each conquest but the last.")
    if retreat_at:
        lines.append(f"You stop when your attackers are down to {retreat_at:,} or fewer.")
    goal = "take the territory" if len(route) == 1 else f"take all {len(route)} territories"
    lines += ["", f"Chance to {goal}: {chance(result.win_probability, len(garrisons), len(route))}"]
    if result.win_probability >= 1e-300:
        lines.append(f"Survivors if you do: {kept(result)}")
    if needed is not None:
        lines.append(f"Attackers needed for {100 * (target or 0):.10g}%: {needed:,}")
    if len(route) > 1:
        row = "{:>9}  {:>9}  {:>12}  {:>12}  {:>11}".format
        lines += ["", row("Territory", "Defenders", "Reach it", "Take it", "Survivors")]
        for stage, (held, reach, take, left) in enumerate(result.stages.itertuples(index=False)):
            survivors = f"{left:,.1f}" if take else "-"
            lines.append(
                row(
                    stage + 1,
                    f"{held:,}",
                    chance(reach, stage, stage),
                    chance(take, stage, stage + 1),
                    survivors,
                )
            )
    return "\n".join(lines)
