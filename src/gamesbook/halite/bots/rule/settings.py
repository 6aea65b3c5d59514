"""What can be tuned in the rule bot, and what can be switched off."""

from dataclasses import dataclass, fields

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


@dataclass(frozen=True, repr=False)
class Settings:
    """The rule bot's numbers. Values of missions are in halite per turn, and costs of moves in halite."""

    without: tuple[str, ...] = ()

    # Mining. An "early" setting gives way to its namesake over the first 90 steps.
    homeward: float = 0.56  # the share of the way home that counts against a cell
    early_homeward: float = 0.24
    on_the_way: float = 0.98  # the share of a loaded ship's own way home that is taken off that
    stickiness: float = 1.34  # the preference for the cell that a ship is on
    early_stickiness: float = 1.11
    taken: float = 0.54  # the discount on a cell that an enemy is on
    rivalry: float = 0.027  # and on one that an enemy can reach first, for each step of its lead
    caution: float = 0.059  # how fast a cell loses value as enemy hunters dominate it
    wariness: float = 4.3  # the weight of the chance of being run down at a cell
    sunk_risk: float = 1.0  # the share of that which counts for a ship that is loaded already

    # Farming
    farm_radius: float = 3.3  # how far its tenure reaches from its yards
    frontier: float = 1.9  # and how much nearer than any other yard they must be
    fallow: float = 120.0  # poorer cells are left to regrow
    early_fallow: float = 21.0
    settling: float = 150.0  # the step by which that has risen to `fallow`
    seed_corn: float = 110.0  # the same within its tenure
    early_seed_corn: float = 110.0
    ripe: float = 360.0  # how much higher its crops are left to grow
    sowing: float = 43.0  # the step at which that begins
    ripening: float = 120.0  # the steps that it takes
    poaching: float = 0.19  # how much less they are left to grow where enemies dominate
    second_helping: float = 0.3  # how far below its floor a cell is taken, once begun
    harvest: float = 60.0  # the turns at the end in which all is gathered
    vigilance: float = 6.0  # the value of patrolling a full crop

    # Depositing
    deposit: float = 0.22  # the value of banking a unit of cargo
    reinvestment: float = 0.39  # the same, while it would buy ships
    early_deposit: float = 0.17
    relief: float = 21.0  # an empty ship is safe and can hunt, which is worth as much as this cargo
    flight: float = 2.8  # how much hunters nearby add to that
    detour: float = 0.67  # the extra steps worth taking to avoid a cell beside a hunter

    # Hunting
    fierce: float = 0.3  # the largest share of the fleet that hunts, in a fierce spell
    calm: float = 0.16  # and in a calm one
    chase: float = 66.0  # the value of a place in a hunt
    warmup: float = 80.0  # the steps over which that value builds up, while the map is mined out
    pack: float = 2.7  # the hunters for each prey on offer
    territory: float = 3.5  # the extra value of prey near its own yards
    cornered: float = 2.3  # and of prey with at most one safe move
    plunder: float = 0.91  # and of prey with 500 halite
    enclosure: float = 1.8  # the power of the share of its quadrants that are shut
    cutoff: float = 1.7  # the preference for places between the prey and its yard
    outflanking: float = 5.3  # the extra steps to the far side of the prey
    shooing: float = 0.093  # the value of following an empty intruder, as a share of `chase`
    camping: float = 60.0  # the value of a place beside the rival's yard
    rescue: float = 1.1  # the share of a hunted ship's expected loss that an escort saves

    # Moves
    pace: float = 19.0  # the least cost of a wasted step
    hurry: float = 0.81  # and the share of the mission's value that is added
    greed: float = 1.2  # the weight of the halite that a miner gains by staying
    spoiling: float = 32.0  # the cost of an empty ship's picking up cargo that it does not want
    discipline: float = 0.91  # the steps that a hunter will lose to stay in its quadrant
    appetite: float = 0.12  # the share of a kill's gain that counts for a move
    squeeze: float = 0.35  # the same for shutting the prey in
    doubt: float = 0.0099  # added to the predicted chance that an equal ship takes a cell
    early_doubt: float = 0.09
    tie_fear: float = 2.1  # the weight of a collision between equals
    trap_fear: float = 1.9  # the weight of being closed in
    commitment: float = 1.1  # added to that for an empty ship that would pick up cargo by accident

    # Spending
    eagerness: float = 1.9  # multiplies the odds of spawning
    payback: float = 46000.0  # with more halite per ship x turns left, a ship is always bought
    hopeless: float = 0.59  # below this share of that, none is bought whatever the model says
    too_late: float = 79.0  # the turns in which a ship cannot repay its price
    first_expansion: float = 17.0  # the step of the second yard
    interval: float = 32.0  # the least steps for each further yard; at first, ships pay better
    last_expansion: float = 100.0  # the turns at the end in which none is built
    ships_per_yard: float = 2.5  # the growth of the fleet for each further yard
    yard_spacing: float = 5.07  # the preferred distance between its yards
    compactness: float = 0.078  # the preference for a site at that distance from two
    privacy: float = 4.8  # the preference for a site far from enemy yards

    def __repr__(self) -> str:
        changed = [each.name for each in fields(self) if getattr(self, each.name) != each.default]
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in changed)})"

    def uses(self, part: str) -> bool:
        """Return whether one of `PARTS` is switched on."""
        return part not in self.without
