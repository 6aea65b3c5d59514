"""The parameters of own/bot, and the comparisons that they describe."""

import os
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from gamesbook import halite
from gamesbook.chapters.parameters import items, number_within, text, whole
from gamesbook.chapters.settings import Settings
from gamesbook.chapters.settings.halite import submission
from gamesbook.halite.arena.agents import Agent, agent_names, numbered
from gamesbook.halite.arena.fixtures import MAX_GAMES
from gamesbook.halite.experiments import entrants

RUNGS = ("Random", "Greedy", "Miner", "Rule bot", "Hybrid")  # among which one agent is placed
EXAMPLE = ["Greedy", "Miner"]
NO_OPPONENTS = "nobody"


def _names(name: str, value: Any) -> list[str]:
    if not (listed := [text(name, item) for item in items(value, files=True)]):
        raise ValueError(f"{name} must name at least one agent, such as new.py.")
    return listed


@dataclass(frozen=True, kw_only=True)
class BotSettings(Settings):
    """The parameters of own/bot."""

    agents: Annotated[list[str] | None, _names] = None
    opponents: Annotated[list[str] | None, _names] = None
    python: Annotated[str | None, text] = None
    replay: Annotated[str | None, text] = None
    seat: Annotated[str | None, text] = None
    games: Annotated[int, whole(2, MAX_GAMES)] = 400
    time_limit: Annotated[float, number_within(1, 10**7)] = 300
    checkpoint: Annotated[str | None, text] = None
    logs: Annotated[str | None, text] = None
    seed: Annotated[int, whole(0)] = 0

    def check(self, chapters: Collection[str]) -> None:
        if self.replay is not None:
            self.load_replay()
        else:
            self.lineup()

    def load_replay(self) -> tuple[halite.Replay, int]:
        """Return the reader's game, and the seat that `seat` numbers or names."""
        if self.agents or self.opponents or self.replay is None:
            raise ValueError("Give either a replay to study, or agents to play, and not both.")
        game = halite.read_replay(self.replay)
        if self.seat is None or self.seat in map(str, range(len(game.names))):
            return game, int(self.seat or 0)
        if game.names.count(self.seat) != 1:
            seats = ", ".join(f"{seat} is {name!r:.40}" for seat, name in enumerate(game.names))
            raise ValueError(
                f"seat must be one player's number or name, not {self.seat!r:.40}. Here {seats}."
            )
        return game, game.names.index(self.seat)

    def lineup(self) -> tuple[dict[str, Agent], dict[str, Agent]]:
        """Return the one or two agents, and the opponents, by name."""
        if self.seat is not None:
            raise ValueError("seat chooses a player in a replay. With agents, the page follows the first.")
        own, others = self.agents or EXAMPLE, self.opponents or ["Miner"]
        if len(own) > 2:
            raise ValueError(f"A page compares two agents, not {len(own)}. For more, run halite/league.")
        specs = own + ([] if others == [NO_OPPONENTS] else others)
        names, agents = zip(*map(self._load, specs), strict=True)
        labels = numbered([name or found for name, found in zip(names, agent_names(agents), strict=True)])
        named = list(zip(labels, agents, strict=True))
        return dict(named[: len(own)]), dict(named[len(own) :]) if self.opponents else {
            "Opponent": agents[-1]
        }

    def _load(self, spec: str) -> tuple[str | None, Agent]:
        """Return one of the book's bots with its name, or a reader's agent."""
        for name, bot in entrants().items():
            if name.lower() == spec.lower() and not os.path.isfile(Path(spec, "main.py")):  # noqa: PTH113
                return name, bot
        try:
            return None, submission(spec, self.python)
        except ValueError as error:
            hint = (
                ""
                if Path(spec).suffix or os.sep in spec
                else f" The book's bots are {', '.join(entrants())}."
            )
            raise ValueError(f"{error}{hint}") from None

    def compare(self) -> list[tuple[halite.Comparison, list[Agent]]]:
        """Compare the two agents, or the one with ever stronger bots until it loses. Each comes with its entrants.

        They share `time_limit`, as `halite.compare` counts it. Each but the last may take half of what is left, and
        one in which no pair of games ends is left out, with those after it. So there may be none.
        """
        own, opponents = self.lineup()
        (name, agent), *rivals = own.items()
        rivals = rivals or [(rung, entrants()[rung]) for rung in RUNGS]
        deadline, found = time.monotonic() + self.time_limit, []
        for number, (rival_name, rival) in enumerate(rivals):
            folder = "" if len(rivals) == 1 else rival_name.lower().replace(" ", "-")
            seconds = max(deadline - time.monotonic(), 1e-3) / min(len(rivals) - number, 2)
            result = halite.compare(
                agent,
                rival,
                list(opponents.values()),
                self.games,
                self.seed,
                names=[name, rival_name, *opponents],
                time_limit=seconds,
                checkpoint=self.checkpoint and _with_ending(self.checkpoint, folder),
                logs=self.logs and Path(self.logs, folder),
            )
            if not result.games:
                break
            found.append((result, [agent, rival, *opponents.values()]))
            if result.verdict in ("worse", "broken"):
                break
        return found


def _with_ending(file: str, ending: str) -> Path:
    return Path(file).with_stem(f"{Path(file).stem}-{ending}") if ending else Path(file)
