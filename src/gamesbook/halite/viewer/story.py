"""A game in words: its result, each seat's fate, and its losses."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gamesbook.halite.engine.board import NOBODY
from gamesbook.halite.engine.ids import unit_number
from gamesbook.halite.engine.kernels import SHIP_ID
from gamesbook.halite.replays.replay import Replay, activity

_MOMENTS = 5
_RUN_UP = 3  # the steps that are played before a moment
_PLACES = ("1st", "2nd", "3rd", "4th")
_FAULTS = {"ERROR": "crashed", "TIMEOUT": "timed out", "INVALID": "gave an invalid order"}
_CAUSES = {
    "own ship": "in a collision within its own fleet",
    "lighter enemy": "to a lighter ship of",
    "equal enemy": "to an equally light ship of",
    "ramming": "ramming a yard of",
    "forfeit": "by forfeit",
}


class Loss(NamedTuple):
    """What `seat` lost. The name of the seat `by`, unless that is nobody, completes the `words`."""

    step: int
    cell: int
    seat: int
    words: str
    by: int


class Moment(NamedTuple):
    """A costly loss, and the cells of the doomed unit in the steps before it."""

    loss: Loss
    trail: list[int]


def distinct_names(replay: Replay) -> list[str]:
    """Return the names, with the seat after any that is blank or shared."""
    return [
        name if name.strip() and replay.names.count(name) == 1 else f"{name} (seat {seat})".strip()
        for seat, name in enumerate(replay.names)
    ]


def exits(replay: Replay) -> list[int | None]:
    """Return the step at which each seat left the game, or None if it lasted."""
    return [None if alive.all() else int(alive.argmin()) for alive in activity(replay.units, replay.banks).T]


def result(replay: Replay) -> tuple[list[int], str]:
    """Return the winners, and the words that follow their names."""
    winners = [s for s, place in enumerate(replay.places) if place == 1 and replay.rewards[s] is not None]
    if not winners:
        return [], "Nobody won: every player forfeited."
    reward, out = replay.rewards[winners[0]], exits(replay)
    verb = "tied for first" if len(winners) > 1 else "won"
    if out[winners[0]] is not None:
        lasted = f"lasted until step {out[winners[0]]}."
        return winners, lasted if len(out) == 1 else f"{verb}, having {lasted}"
    if len(out) == 1:
        return winners, f"finished with {reward:,} halite."
    return winners, f"{verb} with {reward:,} halite{', as the last player left' * (out.count(None) == 1)}."


def fates(replay: Replay) -> list[str]:
    """Return each seat's place, and the reason for it."""
    faults, found = {fault.seat: fault for fault in replay.faults}, []
    for seat, (place, reward, out) in enumerate(
        zip(replay.places, replay.rewards, exits(replay), strict=True)
    ):
        if seat in faults:
            fate = f"{_FAULTS[faults[seat].status]} at step {faults[seat].step}"
        elif out is not None:
            fate = f"eliminated at step {out}"
        elif reward is None:
            fate = "forfeited"
        elif reward != replay.banks[-1, seat] and reward in replay.banks[-2:-1, seat]:
            fate = f"{reward:,}, its bank at step {len(replay) - 2}"  # see `final_rewards`
        else:
            fate = f"{reward:,} at the end"
        found.append(f"{_PLACES[place - 1]}: {fate}")
    return found


def told(row: Any) -> Loss:
    """Return a row of `losses`, other than a conversion, in words."""
    cause = _CAUSES[row.cause]
    if row.unit == "yard":
        unit, cause = "a yard", "rammed by a ship of" if row.cause == "ramming" else cause
    else:
        unit = f"a ship with {row.cargo:,}" if row.cargo else "an empty ship"
    return Loss(row.step, row.cell, row.seat, f"{unit}, {cause}", NOBODY if row.by == row.seat else row.by)


def moments(replay: Replay, lost: pd.DataFrame) -> list[Moment]:
    """Return the costliest of one seat's losses, costliest first. A forfeit is one, at its costliest unit."""
    lost = lost.sort_values("cost", ascending=False, kind="stable")
    forfeited = lost[lost["cause"] == "forfeit"]
    lost.loc[forfeited.index[:1], "cost"] = forfeited["cost"].sum()
    costliest = lost.drop(forfeited.index[1:]).sort_values(["cost", "step"], ascending=[False, True])
    found = []
    for row in costliest.head(_MOMENTS).itertuples():
        loss = told(row)
        if row.cause == "forfeit":
            counts = sorted(forfeited["unit"].value_counts().items())
            units = " and ".join(f"{number} {unit}{'s' * (number > 1)}" for unit, number in counts)
            loss = loss._replace(words=f"{_FAULTS[replay.statuses[loss.seat]]}, and forfeited {units}")
        found.append(Moment(loss, _trail(replay, loss, str(row.id))))
    return found


def _trail(replay: Replay, loss: Loss, unit: str) -> list[int]:
    """Return where a unit was in each step of the run-up. A yard, or a ship not yet built, is at the loss."""
    present = replay.units[max(loss.step - _RUN_UP, 0) : loss.step, SHIP_ID] == unit_number(unit)
    return [int(cell) for cell in np.where(present.any(axis=1), present.argmax(axis=1), loss.cell)]
