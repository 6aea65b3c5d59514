"""What can be tuned in the rule bot, and what can be switched off."""

from dataclasses import dataclass

# Each part, and what the bot does without it.
PARTS = {
    "dodging": "ships ignore enemies when they move",
    "lookahead": "loaded ships fear only the next turn, and take any shortest way home",
    "prediction": "every enemy move is taken as equally likely",
    "dominance": "a cell is worth the same whoever is near it",
    "farming": "no cell is left to regrow",
    "hunting": "no ship is sent after prey",
    "quadrants": "hunters all head straight for the prey",
    "schedule": "aggressiveness stays at the mean of its two levels",
    "escorts": "no ship goes to the aid of a hunted one",
    "guarding": "yards are left open",
    "leash": "a sentry stands on every yard",
    "clearing": "enemy campers are left alone",
    "camping": "no ship camps at an enemy yard",
    "raids": "enemy yards are never rammed",
    "forecast": "the rival for the last raid is chosen by bank",
    "spawn model": "the fleet grows to a fixed size",
    "expansion": "one yard serves all game",
    "last return": "ships are not called home at the end",
}


@dataclass(frozen=True)
class Settings:
    """The rule bot's numbers. Values of missions are in halite per turn, and costs of moves in halite."""

    without: tuple[str, ...] = ()

    homeward: float = 0.47  # the share of the way home that counts against a cell
    stickiness: float = 1.52  # the preference for the cell that a ship is on
    caution: float = 0.1  # how fast a cell loses value as enemy hunters dominate it
    wariness: float = 2.3  # the weight of the chance of being run down at a cell
    sunk_risk: float = 0.5  # the share of that which counts for a ship that is loaded already
    fallow: float = 50.0  # poorer cells are left to regrow
    ripe: float = 220.0  # the level to which cells near its own yards are left to grow
    sowing: float = 60.0  # the step at which that begins
    harvest: float = 97.0  # the turns at the end in which all is gathered

    deposit: float = 0.26  # the value of banking a unit of cargo
    early_deposit: float = 0.32  # the same, while it would buy ships
    relief: float = 42.0  # an empty ship is safe and can hunt, which is worth as much as this cargo
    flight: float = 2.8  # how much hunters nearby add to that
    detour: float = 1.2  # the extra steps worth taking to avoid a cell beside a hunter

    fierce: float = 0.9  # the largest share of the fleet that hunts, in a fierce spell
    calm: float = 0.3  # and in a calm one
    chase: float = 150.0  # the value of a place in a hunt
    warmup: float = 80.0  # the steps over which that value builds up, while the map is mined out
    territory: float = 1.5  # the extra value of prey near its own yards
    cutoff: float = 1.35  # the preference for places between the prey and its yard
    discipline: float = 1.4  # the steps that a hunter will lose to stay in its quadrant
    appetite: float = 0.3  # the share of a kill's gain that counts for a move

    rescue: float = 0.7  # the share of a hunted ship's expected loss that an escort saves
    doubt: float = 0.01  # added to the predicted chance that an equal ship takes a cell
    tie_fear: float = 1.7  # the weight of a collision between equals
    trap_fear: float = 2.2  # the weight of being closed in
    commitment: float = 2.2  # added to that for an empty ship that would pick up cargo by accident
    greed: float = 0.65  # the weight of the halite that a miner gains by staying
    spoiling: float = 50.0  # the cost of an empty ship's picking up cargo that it does not want
    pace: float = 15.0  # the least cost of a wasted step

    eagerness: float = 2.1  # multiplies the odds of spawning
    payback: float = 52000.0  # with more halite per ship x turns left, a ship is always bought
    ships_per_yard: float = 3.5  # scales the fleet at which each new yard is built
    yard_spacing: float = 6.4  # the preferred distance between its yards

    def uses(self, part: str) -> bool:
        """Return whether one of `PARTS` is switched on."""
        return part not in self.without
