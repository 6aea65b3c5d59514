"""Step through sample games, move by move."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from gamesbook.chapters.widgets import Widget, embed
from gamesbook.ladder.positions import PLAYERS, Position, position


def sample_games(games: Mapping[str, Position]) -> Widget:
    """Return the tool for some `games`, each a title and the last position of a game played from the start.

    It opens at the end of the first game. Without scripts, it shows the end and the moves of every game.
    """
    if not (isinstance(games, Mapping) and all(isinstance(last, Position) for last in games.values())):
        raise ValueError(f"games must be a dict from titles to positions, not {games!r:.60}.")
    if not games:
        return Widget("<p>There is no game to show.</p>")
    texts: dict[str, int] = {}
    records = [_record(_replayed(title, last), texts) for title, last in games.items()]
    data = {"games": records, "texts": list(texts), "players": PLAYERS}
    shown = [
        (title, last, record["moves"]) for (title, last), record in zip(games.items(), records, strict=True)
    ]
    return embed("ladder", "Sample games", data, games=shown)


def _replayed(title: str, last: Position) -> list[Position]:
    """Return every position of a game, in order."""
    remedy = f"The moves of {title!r} do not lead to it from the start. Make it with no state or player."
    try:
        positions = list(accumulate(last.history, Position.after, initial=position(last.game)))
    except ValueError as error:
        raise ValueError(f"{remedy} {error}") from error
    if positions[-1] != last:
        raise ValueError(remedy)
    return positions


def _record(positions: list[Position], texts: dict[str, int]) -> dict[str, Any]:
    """Return a game as ladder.js reads it. Most lines recur, so each is kept once, and numbered, in `texts`."""
    steps = list(zip(positions, positions[-1].history, strict=False))
    frames = [[here.status, *here.picture.splitlines()] for here in positions]
    return {
        "moves": [here.moves[move] for here, move in steps],
        "movers": [here.player for here, _ in steps],
        "rolls": [int(bool(here.odds)) for here, _ in steps],
        "frames": [[texts.setdefault(line, len(texts)) for line in frame] for frame in frames],
        "drawn": positions[0].game.picture is not None,
    }
