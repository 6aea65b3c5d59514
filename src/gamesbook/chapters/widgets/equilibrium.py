"""Play a small Blotto game against an equilibrium, or against a bot that counters the plans you have played."""

from gamesbook.chapters.page import listed
from gamesbook.chapters.widgets import Widget, embed, too_large
from gamesbook.equilibrium.exact.solver import BlottoSolution
from gamesbook.equilibrium.game.mixes import Plan

MAX_PLANS = 300


def opponent(solution: BlottoSolution, plan: Plan | None = None) -> Widget:
    """Return the tool for a solved game between equal armies, whose value is therefore 0.

    Its box starts with `plan`, or else with the most even plan.
    """
    game = solution.game
    if game.soldiers != game.enemy:
        raise ValueError(f"The armies must be equal, not {game.soldiers} and {game.enemy}.")
    if len(plans := game.allocations()) > MAX_PLANS:
        return too_large("game")
    data = {
        "plans": plans,
        "matrix": [[int(payoff / game.unit) for payoff in row] for row in game.matrix()],
        "unit": game.unit.as_integer_ratio(),
        "equilibrium": [float(solution.column.get(plan, 0)) for plan in plans],
    }
    evenest = min(plans, key=max)
    return embed("equilibrium", "Play Blotto", data, soldiers=game.soldiers, plan=listed(plan or evenest))
