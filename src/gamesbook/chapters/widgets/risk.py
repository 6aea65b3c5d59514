"""Enter armies, and see the odds and the survivors of an attack in Risk."""

from gamesbook.chapters.widgets import Widget, embed, too_large
from gamesbook.risk.rolls import chances
from gamesbook.risk.routes import MAX_ROUNDS, MAX_TERRITORIES, Armies, Route, RulesOfEach, plan_route
from gamesbook.risk.rules import CAPITAL, CLASSIC, ZOMBIES

MAX_ARMIES = 1_000  # a side


def odds_calculator(
    rules: RulesOfEach,
    attackers: int,
    defenders: Armies,
    garrison: Armies = 1,
    *,
    retreat_at: int = 0,
    target: float = 0.8,
) -> Widget:
    """Return the tool, opened on this `campaign`, or a sentence if that is too large."""
    return calculator(attackers, plan_route(defenders, garrison, rules, retreat_at, 0, None), target)


def fits(attackers: int, route: Route) -> bool:
    """Say whether the tool can show this attack."""
    defenders, garrisons, _ = zip(*route.territories, strict=True)
    return max(attackers, sum(defenders), *garrisons, route.stop_at) <= MAX_ARMIES


def calculator(attackers: int, route: Route, target: float, *, in_address: bool = False) -> Widget:
    """Do as `odds_calculator`. The tool of a page of its own keeps the situation `in_address`."""
    if not fits(attackers, route):
        return too_large("attack")
    defenders, garrisons, rules = zip(*route.territories, strict=True)
    names = {CLASSIC: "ordinary", CAPITAL: "capital", ZOMBIES: "zombies"}
    house = [each for each in dict.fromkeys(rules) if each not in names]
    names |= {each: f"house{f'-{number}' * (len(house) > 1)}" for number, each in enumerate(house, 1)}
    opening = {
        "armies": [attackers + 1],
        "defenders": defenders,
        "kind": [names[each] for each in rules],
        "garrison": garrisons[:-1],
        "target": [f"{100 * target:.15g}"],
        "stop": [route.retreat_at or ""],
        "reserve": [route.reserve or ""],
        "rounds": [route.rounds or ""],
    }
    data = {
        "rolls": {name: chances(each).tolist() for each, name in names.items()},
        "opening": {name: ",".join(map(str, values)) for name, values in opening.items()},
        "most": {"armies": MAX_ARMIES, "territories": MAX_TERRITORIES, "rounds": MAX_ROUNDS},
        "inAddress": in_address,
    }
    described = {names[each]: str(each) for each in house}
    return embed("risk", "Odds of an attack", data, kinds=list(names.values()), house=described)
