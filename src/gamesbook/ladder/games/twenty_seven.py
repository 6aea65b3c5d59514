"""27: two stacks of nine discs race from the ends of a track of nine cells.

Lift any discs off a stack that you top, and move them as many cells ahead as you have stacks, counting one on
your goal. A player with no move passes. When neither can move, the higher stack on its owner's goal wins.

The state is the nine stacks. Each mask of moves covers three cells, with 18 bits for the discs lifted.
"""

from gamesbook.ladder.bits import count, replace
from gamesbook.ladder.games._stacks import height, pile, spelled, split, topped
from gamesbook.ladder.games._text import drawing, prose, tally
from gamesbook.ladder.rules import DRAW, LOSS, NEXT, WIN, Game, State

PASS = 54


def movable(state: State, player: int) -> int:
    """Return the mask of the player's stacks that would not overshoot the track."""
    own = topped(state, player)
    return own & 0b111_111_111 >> count(own) if player == 0 else own >> count(own) << count(own)


def lifts(state: State, cells: int, first: int) -> int:
    found = 0
    for k in range(3):
        found |= (cells >> first + k & 1) * ((1 << height(state[first + k])) - 1) << 18 * k
    return found


def moves(state: State, player: int) -> tuple[int, int, int]:
    cells = movable(state, player)
    return lifts(state, cells, 0) if cells else 1 << PASS, lifts(state, cells, 3), lifts(state, cells, 6)


def play(state: State, player: int, move: int) -> tuple[State, int]:
    if move == PASS:
        return state, NEXT
    cell, distance = move // 64 * 3 + move % 64 // 18, count(topped(state, player))
    to = cell + distance if player == 0 else cell - distance
    lifted, rest = split(state[cell], move % 64 % 18 + 1)
    state = replace(replace(state, cell, rest), to, pile(lifted, state[to]))
    if movable(state, 1 - player) or movable(state, player):
        return state, NEXT
    lead = (height(state[8]) - height(state[0])) * (1 - 2 * player)
    return state, WIN if lead > 0 else DRAW if lead == 0 else LOSS


def label(move: int) -> str:
    return f"lift {move + 1}"


def move_name(state: State, player: int, move: int) -> str:
    if move == PASS:
        return "pass"
    cell, distance = move // 64 * 3 + move % 64 // 18 + 1, count(topped(state, player))
    return f"{cell}-{cell - distance if player else cell + distance}:{move % 64 % 18 + 1}"


def picture(state: State, player: int) -> str:
    track = [f"{cell + 1} {spelled(state[cell]) or '.'}" for cell in reversed(range(9))]
    stacks = tally("Stacks", count(topped(state, 0)), count(topped(state, 1)))
    return drawing(track, stacks, "A stack's top is on its right.")


RULES = """
The track has nine cells. X starts with a stack of nine discs on cell 1 and moves up, and O with nine on
cell 9 and moves down. A stack belongs to the owner of its top disc. X moves first.

On your turn, count your stacks. Lift one or more discs off the top of one of them, enemy discs included,
and put them in the same order on whatever is exactly that many cells ahead. Stacks on the way do not block,
but you may not go past the end of the track. A player with no move must pass, and nobody else may.
Positions may repeat.

The game ends when neither player can move. X scores the height of the stack on cell 9, and O of that on
cell 1, whoever's discs they are. The higher score wins.

Three points are our choices: a pass counts as a ply, equal scores draw, and a stack of yours on your goal
counts as one of your stacks. The last matters: without it, random games are much longer.

A move is written as the cell left, the cell reached and the number of discs, as in 1-2:4, or as "pass".
"""


def create() -> Game:
    return Game(
        "27",
        (9, *[0] * 7, 0b111_111_111 << 5 | 9),
        moves,
        play,
        cap=200,
        label=label,
        move_name=move_name,
        picture=picture,
        description=prose(RULES),
    )
