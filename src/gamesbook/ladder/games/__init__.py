"""The article's 18 games and four well-known ones, one to a file.

Each file's ``create`` takes the options and returns a `Game`. Most states begin ``(mine, theirs)``: masks of the
pieces of the player to move, and of the other. Cells are numbered row by row from 0.
"""

import dataclasses
import inspect
from functools import partial
from importlib import import_module
from typing import Any

from gamesbook.ladder.games._pickling import portable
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
    "connect_four",
    "othello",
    "mancala",
    "pig",
)


def game(name: str, /, **options: Any) -> Game:
    """Return one of the 22 games that `GAMES` names: the article's 18, Connect Four, Othello, Mancala and Pig.

    Parameters
    ----------
    name : str
        Such as "tic_tac_toe". The game 27 is "twenty_seven", or "27".
    **options
        Every game takes ``cap``, the plies after which it is drawn, or None for no limit. "hex" takes ``size``
        (2 to 7; by default 3) and ``swap`` (False). "go" and "one_eye_go" take ``komi`` (7.5 and 1).
        "breakthrough" takes ``width`` (2 to 20; by default 3), and so does "traffic_lights" (3 or 4).
        "martian_tic_tac_toe" takes ``merge_symmetries`` (False), which makes it small enough to solve.
        "connect_four" takes ``rows`` (6), ``columns`` (7), for up to 63 cells, and ``line`` (4). "othello" takes
        ``size`` (6 or 4). "mancala" takes ``pits`` (1 to 6; by default 6), ``seeds`` (1 to 20; by default 4) and
        ``empty_capture`` (False), which lets a last seed be captured opposite an empty pit. "pig" takes
        ``target`` (100).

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
    return portable(
        dataclasses.replace(made, cap=options.get("cap", made.cap)), partial(game, name, **options)
    )
