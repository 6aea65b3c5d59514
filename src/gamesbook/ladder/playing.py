"""A person against UCT, in a terminal or a notebook."""

import random
import textwrap

from gamesbook._core.checks import whole_number
from gamesbook.ladder.positions import PLAYERS, Position, unfinished
from gamesbook.ladder.rules import Game
from gamesbook.ladder.uct import check_iterations, search

_HELP = "Type a move, or hint, undo, rules or quit."
_WIDTH = 79


def play(
    game: Game | Position, iterations: int = 10_000, seed: int | None = None, *, player: int = 0
) -> Position:
    """Play against UCT, in a terminal or a notebook, and return the last position.

    Type each move by its name. You may also type ``hint``, ``undo``, ``rules`` or ``quit``. Dice roll themselves.

    Parameters
    ----------
    game : Game or Position
        The game, or a position to play on from, such as the one at which you quit.
    iterations : int
        UCT's playouts for each move. With one, it plays at random.
    seed : int or None
        The same seed gives the same replies and rolls. By default, each game is new.
    player : int
        Your side: 0 for the first player, or 1.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> last = ladder.play(ladder.game("connect_four"), 1000, player=1)  # doctest: +SKIP
    """
    here, iterations, player = (
        unfinished(game),
        check_iterations(iterations),
        whole_number(player, "player", 0, 1),
    )
    rng = random.Random(None if seed is None else whole_number(seed, "seed", 0))
    print(f"{here.game.name}: you are the {PLAYERS[player]}. {_HELP}")
    earlier: list[Position] = []  # in which you chose
    while here.result is None:
        if odds := here.odds:
            [move] = rng.choices(list(odds), [float(each) for each in odds.values()])
            print(f"{'You roll' if here.player == player else 'UCT rolls'}: {here.moves[move]}")
        elif here.player != player:
            move = search(here, iterations, rng.getrandbits(60)).move
            print(f"UCT plays {here.moves[move]}")
        elif (answer := _ask(here, iterations, bool(earlier))) == "quit":
            return here
        elif answer == "undo":
            here = earlier.pop()
            continue
        else:
            move = int(answer)
            earlier.append(here)
        here = here.after(move)
    verdict = {1: "You win.", 0: here.status, -1: "UCT wins."}[here.result * (1 - 2 * player)]
    print(f"\n{here.picture}\n{verdict}")
    return here


def _ask(here: Position, iterations: int, can_undo: bool) -> int | str:
    """Return a legal move, "undo" or "quit". A move's name goes before a command that is spelt alike."""
    moves = textwrap.fill("Moves: " + ", ".join(here.moves.values()), _WIDTH, break_on_hyphens=False)
    print(f"\n{here.picture}\n{moves}", flush=True)
    while True:
        try:
            typed = input("Your move: ").strip()
        except EOFError:
            return "quit"
        if (move := here._named(typed)) is not None:
            return move
        match typed.lower():
            case "quit" | "exit":
                return "quit"
            case "undo" if can_undo:
                return "undo"
            case "undo":
                print("You have not moved yet.")
            case "hint":
                best = search(here, iterations).moves.iloc[0]
                print(f"UCT would play {best['label']}, whose playouts score {best['score']:.0%}.")
            case "rules":
                paragraphs = (here.game.description or "This game has no description.").split("\n\n")
                print(*(textwrap.fill(each, _WIDTH) for each in paragraphs), sep="\n\n")
            case _:
                print(f"{typed!r:.60} is not one of the moves. {_HELP}")
