"""Every experiment that is too long for a chapter. A subject is imported only when one of its own is run."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from gamesbook import stored


@dataclass(frozen=True)
class Experiment:
    """A `function` of the module ``experiments`` of a `subject`, which returns a `stored.Result`.

    It is called with the `arguments` and, if it `resumes`, with the folder of its checkpoints.
    """

    subject: str
    function: str
    arguments: tuple[Any, ...] = ()
    resumes: bool = False

    def run(self, checkpoints: Path) -> stored.Result:
        """Return the table and its settings."""
        function = resolve_name(f"gamesbook.{self.subject}.experiments:{self.function}")
        result: stored.Result = function(*self.arguments, *[checkpoints] * self.resumes)
        return result


# By the name of the file in data/.
EXPERIMENTS = {
    "blotto-proofs": Experiment("blotto", "proofs", resumes=True),
    "blotto-backtest": Experiment("blotto", "backtests"),
    "blotto-rescaling": Experiment("blotto", "rescalings"),
    "blotto-repeated-rules": Experiment("blotto", "repeated_rules"),
    "blotto-new-rules": Experiment("blotto", "new_rules"),
    "blotto-small-past": Experiment("blotto", "small_past"),
    "equilibrium-mix": Experiment("equilibrium", "train"),
    "equilibrium-attacks": Experiment("equilibrium", "attacks"),
    "equilibrium-scans": Experiment("equilibrium", "scans", resumes=True),
    "equilibrium-hardening": Experiment("equilibrium", "hardenings", resumes=True),
    "equilibrium-rounds": Experiment("equilibrium", "tournaments"),
    "ladder-games": Experiment("ladder", "ladders", resumes=True),
    "ladder-solutions": Experiment("ladder", "solutions", resumes=True),
    "ladder-repeats": Experiment("ladder", "repeats", resumes=True),
    "halite-spawning": Experiment("halite", "fitted", ("spawning", 2)),
    "halite-forecast": Experiment("halite", "fitted", ("forecast", 2)),
    "halite-moves": Experiment("halite", "fitted", ("moves", 5)),
    "halite-traps": Experiment("halite", "fitted", ("traps", 3)),
    "halite-miners": Experiment("halite", "against_miners", resumes=True),
    "halite-league": Experiment("halite", "rated_league", resumes=True),
    "halite-playoff": Experiment("halite", "playoff", resumes=True),
    "halite-parts": Experiment("halite", "parts", resumes=True),
    "halite-course": Experiment("halite", "course"),
    "halite-blocks": Experiment("halite", "blocks", resumes=True),
    "halite-agreement": Experiment("halite", "rule_agreement"),
    "halite-duel": Experiment("halite", "duel", resumes=True),
    "halite-winners": Experiment("halite", "winners", resumes=True),
    "halite-winners-refined": Experiment("halite", "refined_among_winners", resumes=True),
    "halite-likeness": Experiment("halite", "likeness"),
    "halite-error-rates": Experiment("halite", "error_rates"),
    "halite-pairing": Experiment("halite", "pairing", resumes=True),
    "halite-famine": Experiment("halite", "famine"),
    "halite-roles": Experiment("halite", "roles"),
    "halite-styles": Experiment("halite", "styles"),
    "halite-selfplay": Experiment("halite", "self_taught", (False,)),
    "halite-refined": Experiment("halite", "self_taught", (True,)),
    "halite-contest": Experiment("halite", "contest"),
}


def find(name: str) -> Experiment:
    """Return an experiment, or raise ValueError with the names of all."""
    if name not in EXPERIMENTS:
        raise ValueError(f"There is no experiment {name!r}. Choose from {', '.join(EXPERIMENTS)}.")
    return EXPERIMENTS[name]
