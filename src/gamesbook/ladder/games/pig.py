"""Pig: roll a die as often as you dare. It is the model for a game with chance.

A throw takes two plies: the player chooses to roll, and then chance picks the face.
"""

from gamesbook._core.checks import whole_number
from gamesbook.ladder.rules import AGAIN, NEXT, WIN, Game, State

HOLD, ROLL = 0, 7  # the moves 1 to 6 are the faces of the die
FACES = 0b1111110
LARGEST = 200


def moves(state: State, player: int) -> int:
    _, _, at_stake, rolling, _ = state
    if rolling:
        return FACES
    return 1 << ROLL | 1 << HOLD if at_stake else 1 << ROLL


def odds(state: State, player: int, move: int) -> int:
    return 0 if move in (HOLD, ROLL) else 1  # the faces are equally likely


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs, at_stake, _, target = state
    if move == ROLL:
        return (mine, theirs, at_stake, 1, target), AGAIN
    if move == HOLD:
        return (theirs, mine + at_stake, 0, 0, target), NEXT
    if move == 1:
        return (theirs, mine, 0, 0, target), NEXT
    if mine + at_stake + move >= target:
        return (theirs, mine + at_stake + move, 0, 0, target), WIN
    return (mine, theirs, at_stake + move, 0, target), AGAIN


def move_name(state: State, player: int, move: int) -> str:
    return {HOLD: "hold", ROLL: "roll"}.get(move, str(move))


def picture(state: State, player: int) -> str:
    mine, theirs, at_stake, _, target = state
    scores = [
        f"{mine:3} of {target}" + f", and {at_stake} at stake" * (at_stake > 0),
        f"{theirs:3} of {target}",
    ]
    return f"First  {scores[player]}\nSecond {scores[1 - player]}"


def create(target: int = 100) -> Game:
    target = whole_number(target, "target", 2, LARGEST)
    return Game(
        "Pig" if target == 100 else f"Pig to {target}",
        (0, 0, 0, 0, target),
        moves,
        play,
        odds=odds,
        move_name=move_name,
        picture=picture,
        description="A turn begins with a roll of one die. A roll of 2 to 6 adds that many points to those at "
        "stake, and the player may then roll again, or hold: add them to their score and end the turn. A roll of "
        "1 loses the points at stake and ends the turn. A player wins as soon as their score and the points at "
        f"stake come to {target} or more.",
    )
