"""The games of the article, one to a file. Each file's ``create`` takes the options and returns a `Game`.

Most states begin ``(mine, theirs)``: masks of the pieces of the player to move, and of the other. Cells are
numbered row by row from 0.
"""

import dataclasses
import inspect
from importlib import import_module
from typing import Any

from gamesbook.ladder.rules import Game

GAMES = (
    "tic_tac_toe",
    "hexapawn",
    "breakthrough",
    "hex",
    "achi",
    "three_mens_morris",
    "go",
    "one_eye_go",
    "dots_and_boxes",
    "sim",
    "dao",
    "dodo",
    "tak",
    "traffic_lights",
    "twenty_seven",
    "tic_tac_chess",
    "martian_tic_tac_toe",
    "proteus",
)


def game(name: str, /, **options: Any) -> Game:
    """Return one of the 18 games that `GAMES` names.

    Parameters
    ----------
    name : str
        Such as "tic_tac_toe". The game 27 is "twenty_seven", or "27".
    **options
        Every game takes ``cap``, the plies after which it is drawn, or None for no limit. "hex" takes ``size``
        (2 to 7; by default 3) and ``swap`` (False). "go" and "one_eye_go" take ``komi`` (7.5 and 1).
        "breakthrough" takes ``width`` (2 to 20; by default 3), and so does "traffic_lights" (3 or 4).
        "martian_tic_tac_toe" takes ``merge_symmetries`` (False), which makes it small enough to solve.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> ladder.game("hex", size=4, swap=True)
    Game(name='Hex 4x4 with swap', cap=None)
    """
    if not isinstance(name, str):
        raise ValueError(
            f"There is no game {name!r:.60}. Give one of these names as text: {', '.join(GAMES)}."
        )
    name = "twenty_seven" if name == "27" else name
    if name in ("claustrophobia", "chessline"):
        raise ValueError(f"The rules of {name} are not known. If you have them, write them as a ladder.Game.")
    if name not in GAMES:
        raise ValueError(f"There is no game {name!r}. Choose from {', '.join(GAMES)}.")
    create = import_module(f"{__name__}.{name}").create
    allowed = [*inspect.signature(create).parameters, "cap"]
    if unknown := [option for option in options if option not in allowed]:
        raise ValueError(f"{name} has no option {unknown[0]!r}. It takes {', '.join(allowed)}.")
    made: Game = create(**{option: value for option, value in options.items() if option != "cap"})
    return dataclasses.replace(made, cap=options.get("cap", made.cap))
