"""Games against three outside programs: who sits where, and checks that they play at their real strength."""

from contextlib import closing
from itertools import permutations, product
from pathlib import Path

import numpy as np

from gamesbook.halite.arena.agents import MAIN, Submission, agent_names, is_archive
from gamesbook.halite.arena.fixtures import Fixture
from gamesbook.halite.arena.processes import Supervisor
from gamesbook.halite.arena.seats import KAGGLE, ForeignSeat, Forfeit
from gamesbook.halite.engine.state import Orders
from gamesbook.halite.replays.replay import Replay
from gamesbook.halite.replays.stats import statistics

RIVALS = 3
_ORDERS = list(permutations(range(RIVALS)))


def from_folder(folder: Path, python: str | None = None) -> dict[str, Submission]:
    """Return the three agents in a `folder` by name, each a .py file, an archive or a folder with a main.py."""
    paths = [
        path
        for path in sorted(folder.glob("[!.]*"))
        if path.suffix.lower() == ".py" or is_archive(path) or (path / MAIN).is_file()
    ]
    if len(paths) != RIVALS:
        raise ValueError(
            f"{folder} must hold {RIVALS} agents, but it holds {len(paths)}. Each is a .py file, or a folder or "
            f".tar.gz with a {MAIN}."
        )
    agents = [Submission(path, python) for path in paths]
    return dict(zip(agent_names(agents), agents, strict=True))


def schedule(seeds: list[int], challengers: int) -> list[Fixture]:
    """Return a game for each seed and challenger. The rivals are the entrants after the challengers.

    On one map every challenger has the same seat and neighbours. The maps go through all 24 seatings in turn.
    """
    games = []
    for game, ((turn, seed), challenger) in enumerate(product(enumerate(seeds), range(challengers))):
        others = [challengers + rival for rival in _ORDERS[turn // 4 % len(_ORDERS)]]
        games.append(Fixture(game, seed, np.roll([challenger, *others], turn).tolist()))
    return games


def audit(replay: Replay) -> list[dict[str, int]]:
    """Return what each seat mined, sank and lost, and the milliseconds of its slowest move if it had a clock."""
    ends = statistics(replay).tail(len(replay.names))[["mined", "kills", "losses"]].to_dict("records")
    return [
        {
            **{str(name): int(total) for name, total in end.items()},
            "slowest": round(1000 * replay.slowest.get(seat, 0)),
        }
        for seat, end in enumerate(ends)
    ]


def opinions(agent: Submission, game: Replay, seat: int, steps: int) -> list[Orders]:
    """Show an `agent` the first `steps` of a game from a `seat`, and return what it would have ordered at each."""
    given = []
    with Supervisor() as supervisor, closing(ForeignSeat(agent, seat, KAGGLE, supervisor)) as player:
        player.start(seed=0, game=0)
        for step in range(min(steps, len(game) - 1)):
            try:
                given.append(player.orders(game[step]))
            except Forfeit as forfeit:
                raise ValueError(f"{agent.path} failed at step {step}: {forfeit.args[1]}") from None
    return given


def repeated_moves(agent: Submission, game: Replay, seat: int, steps: int) -> tuple[int, int]:
    """Return how many of a seat's moves are also the `opinions` of an `agent`, and of how many."""
    same = [
        (orders.moves == game.orders(step).moves)[game[step].ships(seat)]
        for step, orders in enumerate(opinions(agent, game, seat, steps))
    ]
    return sum(int(each.sum()) for each in same), sum(map(len, same))
