"""A teacher's games, split by game and kept as orders. Positions are re-simulated when they are wanted."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress
from gamesbook.halite.engine.board import CELLS, Ints, Move
from gamesbook.halite.engine.kernels import SHIP_OWNER
from gamesbook.halite.engine.state import State
from gamesbook.halite.imitation.augmenting import Symmetry, without_ships
from gamesbook.halite.imitation.features import Planes, planes
from gamesbook.halite.replays.reading import read_replay
from gamesbook.halite.replays.replay import Replay, simulate

SUFFIXES = (".json", ".gz", ".xz")
MAX_GAMES = 5_000  # a game's orders take about 0.4 MB
BATCH = 32  # boards
_TEST, _VALIDATION = 0.1, 0.05  # shares of the games
_TABLE, _SITTING = 48, 64  # the games that are in memory at once, and the boards taken from each
_DROPOUT = 0.05  # the share of boards that lose one or two of the teacher's ships
_AMNESIA = 0.25  # the share that hide the last action, so that the network does not merely repeat it


@dataclass(frozen=True, eq=False)
class Lesson:
    """One game and the teacher's `seat` in it. `steps` are those at which the teacher has ships to order."""

    name: str
    seat: int
    steps: Ints = field(repr=False)
    digest: str = field(repr=False)
    _outline: Replay = field(repr=False)

    @staticmethod
    def of(game: Replay, seat: int, name: str = "") -> "Lesson":
        """Keep the first state and the orders of a `game`."""
        last = min([len(game) - 1, *(fault.step - 1 for fault in game.faults if fault.seat == seat)])
        steps = np.flatnonzero((game.units[:last, SHIP_OWNER] == seat).any(axis=1))
        # A game is known by its map and its end, so its name and wrapping do not decide which set it is in.
        digest = hashlib.sha256(game.halite[[0, -1]].astype("<f8").tobytes()).hexdigest()
        first = game.halite[:1].copy(), game.units[:1].copy(), game.banks
        outline = Replay(*first, game.log, game.rewards, game.names, game.faults, game.episode_steps)
        return Lesson(name, seat, steps, digest, outline)

    @property
    def start(self) -> State:
        """The game's first state."""
        return self._outline[0]

    def replay(self) -> Replay:
        """Re-simulate the game."""
        game = self._outline
        return simulate(game[0], game.log, len(game.banks) - 1, game.names, game.faults)


class Split(NamedTuple):
    """Three lists of lessons, with no game in two of them."""

    training: list[Lesson]
    validation: list[Lesson]
    test: list[Lesson]


class Batch(NamedTuple):
    """Some `images`, the `cells` of the teacher's ships as board x 441 + cell, and their `moves`."""

    images: Planes
    cells: Ints
    moves: Ints


def read_lessons(folder: str | Path, seat: int | None = None, team: str | None = None) -> list[Lesson]:
    """Read the replays in `folder` and below, and follow one `seat` or `team`, or else the champion.

    Games without that team are left out, and a game that is there twice counts once.
    """
    if seat is not None and team is not None:
        raise ValueError("Give a seat or a team to learn from, not both.")
    if not (folder := Path(folder).expanduser()).is_dir():
        raise ValueError(f"{folder} is not a folder. Give a folder of replays.")
    files = sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in SUFFIXES
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )
    if not 0 < len(files) <= MAX_GAMES:
        kinds = ", ".join(SUFFIXES)
        raise ValueError(f"{folder} holds {len(files):,} replays ({kinds}). Give from 3 to {MAX_GAMES:,}.")
    lessons: dict[str, Lesson] = {}
    teams: dict[str, None] = {}
    for file in progress(files, "Reading games"):
        game = read_replay(file)
        teams |= dict.fromkeys(game.names)
        if (teacher := _teacher(game, seat, team, file)) is not None:
            lesson = Lesson.of(game, teacher, file.name)
            if len(lesson.steps):
                lessons.setdefault(lesson.digest, lesson)
    if team is not None and team not in teams:
        raise ValueError(f"No game in {folder} has the team {team!r}. Its teams include {list(teams)[:12]}.")
    return list(lessons.values())


def _teacher(game: Replay, seat: int | None, team: str | None, file: Path) -> int | None:
    if team is not None:
        return game.names.index(team) if team in game.names else None
    if seat is not None:
        return whole_number(seat, f"The seat in {file.name}", 0, len(game.names) - 1)
    if game.champion is None:
        raise ValueError(f"Give a seat or a team to learn from. The teams in {file.name} are {game.names}.")
    return game.champion


def split(lessons: Sequence[Lesson]) -> Split:
    """Set a tenth of the games aside for testing, and a twentieth for validation. No seed changes which."""
    if len(lessons) < 3:
        raise ValueError(
            f"Training, validation and testing need a game each, but there are {len(lessons)}. Give more games."
        )
    ordered = sorted(lessons, key=lambda lesson: lesson.digest)
    test, validation = (max(round(share * len(ordered)), 1) for share in (_TEST, _VALIDATION))
    return Split(ordered[test + validation :], ordered[test : test + validation], ordered[:test])


def example(state: State, previous: State | None, seat: int, moves: Ints, view: Symmetry) -> Batch:
    """Return one board in a `view`, labelled with the `moves` of the ships of `seat` that do not convert."""
    ships = np.flatnonzero((state.ship_owner == seat) & (moves != Move.CONVERT))
    return Batch(
        view.planes(planes(state, seat, previous))[None], view.cells[ships], view.moves[moves[ships]]
    )


def join(boards: Sequence[Batch]) -> Batch:
    """Return single boards as one batch."""
    images, cells, moves = zip(*boards, strict=True)
    places = [board * CELLS + own for board, own in enumerate(cells)]
    return Batch(np.concatenate(images), np.concatenate(places), np.concatenate(moves))


def sample(lessons: Sequence[Lesson], boards: int) -> list[Batch]:
    """Return about so many `boards`, evenly spaced through the games and not augmented."""
    every, chosen = max(sum(len(lesson.steps) for lesson in lessons) // boards, 1), []
    for number, lesson in enumerate(lessons):
        game = lesson.replay()
        for step in lesson.steps[number % min(every, len(lesson.steps)) :: every].tolist():
            previous = game[step - 1] if step else None
            chosen.append(example(game[step], previous, lesson.seat, game.orders(step).moves, Symmetry()))
    return [join(chosen[start : start + BATCH]) for start in range(0, len(chosen), BATCH)]


def stream(lessons: Sequence[Lesson], seed: int, start: int = 0) -> Iterator[Batch]:
    """Yield shuffled, augmented batches for ever, from batch number `start` on."""
    first, skipped = divmod(start, _TABLE * _SITTING // BATCH)
    rounds = (batch for number in count(first) for batch in _round(lessons, seed, number))
    return islice(rounds, skipped, None)


def positions_of_round(lessons: Sequence[Lesson], seed: int, number: int) -> list[tuple[Replay, int, int]]:
    """Return some (game, step, seat) of the next few games. Each visit to a game takes up where the last left off."""
    positions = []
    for turn in range(number * _TABLE, (number + 1) * _TABLE):
        visit, place = divmod(turn, len(lessons))
        index = np.random.default_rng([seed, 0, visit]).permutation(len(lessons))[place]
        lesson, game = lessons[index], lessons[index].replay()
        steps = np.random.default_rng([seed, 1, index]).permutation(lesson.steps)
        for step in steps.take(range(visit * _SITTING, (visit + 1) * _SITTING), mode="wrap").tolist():
            positions.append((game, step, lesson.seat))
    return positions


def _round(lessons: Sequence[Lesson], seed: int, number: int) -> Iterator[Batch]:
    positions, rng = positions_of_round(lessons, seed, number), np.random.default_rng([seed, 2, number])
    for chosen in rng.permutation(len(positions)).reshape(-1, BATCH).tolist():
        yield join([_augmented(*positions[int(place)], rng) for place in chosen])


def _augmented(game: Replay, step: int, seat: int, rng: np.random.Generator) -> Batch:
    state, previous = game[step], game[step - 1] if step and rng.random() >= _AMNESIA else None
    if rng.random() < _DROPOUT and len(ships := state.ships(seat)) > 2:
        state = without_ships(state, rng.choice(ships, 2))
    return example(state, previous, seat, game.orders(step).moves, Symmetry.random(rng))
