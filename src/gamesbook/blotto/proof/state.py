"""What a proof has established so far, and its checkpoint (docs/formats.md)."""

import base64
import hashlib
import math
import os
import time
import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gamesbook._core.checkpoints import Checkpoint, Content
from gamesbook.blotto import _kernels, matches
from gamesbook.blotto.field import Field
from gamesbook.blotto.proof import plateau
from gamesbook.blotto.proof.problem import Boxes
from gamesbook.blotto.rules import Integers, Plan
from gamesbook.blotto.scoring import as_tuples, nets
from gamesbook.blotto.space import proportional_plan

_SECONDS_A_NUMBER = 2e-7  # to save and return plans, of which there may be a million


class Claim(NamedTuple):
    """Every plan with a net of `need` or more is known, or is in one of the open `boxes`."""

    need: int
    boxes: Boxes
    began: int  # the boxes that the proof had made by then


class Proof:
    """The state of a search. It is true after every statement, so the search may be cut off anywhere.

    `best` is the highest net found, with the plans that reach it. No plan outside those scores above `ceiling`.
    """

    def __init__(self, field: Field, max_plans: int, deadline: float) -> None:
        self.field, self.max_plans, self.deadline = field, max_plans, deadline
        rules, plan = field.rules, proportional_plan(field.rules)
        sweep = matches.payoffs(np.ones(rules.castles), np.zeros(rules.castles), rules)
        highest = sweep if rules.scoring is None else matches.table_of(rules).payoffs.max()
        self.ceiling, self.boxes = int(highest) * int(field.whole_weights.sum()), 0
        self.best: tuple[int, dict[Plan, None]] = (int(nets(np.array([plan]), field)[0]), {plan: None})
        self.climbed = 0  # batches
        self.claim: Claim | None = None  # the one under way
        # How far each finished one lowered the ceiling, and its boxes.
        self.claims: list[tuple[int, int]] = []
        self.expected = math.nan  # the boxes that will have been made at the end
        self._file: Checkpoint | None = None

    @property
    def goal(self) -> int:
        """The lowest net still of interest. Once there are plans to spare, ties no longer are."""
        return self.best[0] + (len(self.best[1]) > self.max_plans)

    @property
    def boxes_left(self) -> float:
        """An estimate of the boxes still to make, or NaN."""
        if self.ceiling < self.goal:
            return 0.0
        return max(self.expected - self.boxes, float(len(self.claim.boxes)) if self.claim else 1.0)

    @property
    def seconds_left(self) -> float:
        """Until the deadline, less what it will take to save and return the result."""
        numbers = len(self.best[1]) * self.field.rules.castles + (
            self.claim.boxes.size / 5 if self.claim else 0
        )
        return self.deadline - time.monotonic() - _SECONDS_A_NUMBER * numbers

    def check_the_time(self) -> None:
        """Raise TimeoutError at the deadline."""
        if self.seconds_left <= 0:
            raise TimeoutError

    def offer(self, plans: list[Plan], net: int) -> None:
        """Take in plans that all score `net`, and any neighbours that do as well."""
        known = self.best[1] if net == self.best[0] else {}
        if net >= self.goal and (fresh := [plan for plan in plans if plan not in known]):
            self.best = (net, known | dict.fromkeys(fresh))
            halfway = time.monotonic() + self.seconds_left / 2
            near, reached = plateau.spread(fresh, net, self.field, self.max_plans + 1, halfway)
            self.best = (reached, self.best[1] | near if reached == net else near)

    def begin_claim(self, need: int, everything: Boxes) -> None:
        """Set out to find every plan with a net of `need` or more."""
        self.claim = Claim(need, everything, self.boxes)

    def advance_claim(self, still_open: Boxes, made: int) -> None:
        """Note the work of a wave, whose plans have been offered. If no box is open, the claim is proved."""
        assert self.claim is not None
        self.boxes += made
        self.claim = claim = self.claim._replace(boxes=still_open)
        if not len(still_open):
            ceiling = min(self.ceiling, max(claim.need, self.goal) - 1)
            self.claims.append((self.ceiling - ceiling, self.boxes - claim.began))
            self.ceiling, self.claim = ceiling, None

    def resume(self, path: str | os.PathLike[str]) -> None:
        """Take up what the checkpoint at `path` holds, if it exists, and save to it from now on."""
        file = _File(path, self.field, self.max_plans)
        file.load(self._restore)
        self._file = file
        self.save()  # a path that cannot be written fails now

    def save_now_and_then(self) -> None:
        """Save, if that is due."""
        if self._file and self._file.is_due:
            self.save()

    def save(self) -> None:
        """Write the checkpoint, if there is one."""
        if self._file is None:
            return
        state = {
            "net": self.best[0],
            "plans": _as_text(self.field.rules.to_units(list(self.best[1]))),
            "ceiling": self.ceiling,
            "boxes": self.boxes,
            "climbed": self.climbed,
            "claim": self.claim and self.claim._asdict() | {"boxes": _as_text(self.claim.boxes)},
            "claims": self.claims,
            "expected": self.expected if math.isfinite(self.expected) else None,
        }
        self._file.save(state=state)

    def _restore(self, content: Content) -> None:
        state, rules = content["state"], self.field.rules
        plans = rules.from_units(_from_text(state["plans"]).reshape(-1, rules.castles))
        self.best = (state["net"], dict.fromkeys(as_tuples(plans)))
        self.ceiling, self.boxes, self.climbed = state["ceiling"], state["boxes"], state["climbed"]
        self.claims = [(fall, cost) for fall, cost in state["claims"]]
        self.expected = math.nan if state["expected"] is None else state["expected"]
        if claim := state["claim"]:
            self.claim = Claim(
                claim["need"], _from_text(claim["boxes"]).reshape(-1, 2, rules.castles), claim["began"]
            )


class _File(Checkpoint):
    kind = "a proof's checkpoint"

    def __init__(self, path: str | os.PathLike[str], field: Field, max_plans: int) -> None:
        rules, troops = field.rules, _kernels.pack(field).troops[:, : len(field)]
        entries = hashlib.sha256(field.whole_weights.astype("<i8").tobytes())
        for sent in troops:
            entries.update(sent.astype("<i4").tobytes())
        payoffs = matches.table_of(rules).payoffs.astype("<i8").tobytes() if rules.scoring else b""
        settings = {
            "values": list(rules.whole_values),
            "soldiers": rules.soldiers,
            "units": rules.units,
            "ranking": rules.ranking,
            "scoring": hashlib.sha256(payoffs).hexdigest()[:24],
            "entries": entries.hexdigest()[:24],
            "max_plans": max_plans,
        }
        super().__init__(path, settings, {"scoring": "scoring", "entries": "entries or weights"})

    def vital(self, content: Content) -> Content:
        return dict(content["state"])  # a wrong number here would give a false proof


def _as_text(numbers: ArrayLike) -> str:
    return base64.b64encode(zlib.compress(np.asarray(numbers, "<i4").tobytes(), 1)).decode()


def _from_text(text: str) -> Integers:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), "<i4").astype(np.int64)
