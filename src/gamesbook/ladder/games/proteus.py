"""Proteus: the nine tiles of the board set the rules for moving pieces, for trading tiles and for winning.

Tile 3k + s has kind k and shape s. It becomes the active tile of its kind when a move brings it together with
a piece of its shape. First all tiles and pieces are placed, so that exactly one tile of each kind becomes
active. After that, a turn moves a piece or trades two tiles.

The state holds packed boards of each player's pieces by shape and of the tiles by kind and by shape, then
masks of the active tiles and of those in the pool. The first three masks of moves place a tile of each kind,
the fourth places or moves a piece, and the fifth holds the nine trades and the pass.
"""

from itertools import combinations, permutations

import numpy as np

from gamesbook.ladder.bits import count, lowest, mask
from gamesbook.ladder.games._grid import (
    BOARD,
    DIAGONAL,
    HAS_LINE,
    LAYERS,
    ORTHOGONAL,
    cell_name,
    flatten,
    layer,
    neighbours,
    ray,
)
from gamesbook.ladder.games._text import drawing, grid, in_hand, pieces, prose, square, step_name
from gamesbook.ladder.rules import LOSS, NEXT, WIN, Game, State

KINDS, SHAPES = ("move", "trade", "goal"), ("circle", "square", "triangle")
MOVE, TRADE, GOAL = range(3)
CIRCLE, SQUARE, TRIANGLE = range(3)
PIECE_MOVES, TRADES, PASS = 3 * 64, 4 * 64, 4 * 64 + 9

_STRAIGHT = [mask(to for way in ORTHOGONAL for to in ray(cell, way)) for cell in range(9)]
REACH = np.array(  # under each move tile, from each cell
    [
        [neighbours(cell, ORTHOGONAL + DIAGONAL) for cell in range(9)],
        _STRAIGHT,
        [BOARD & ~(_STRAIGHT[cell] | 1 << cell) for cell in range(9)],
    ]
)


def _placements() -> np.ndarray:
    """Tabulate the next placements (bit 9s + t for shape s on tile t) that lead on to a legal full set.

    The indices are the tiles covered, the number of pieces down of each shape (in base 3), and the active kinds.
    """
    table = np.zeros((512, 27, 8), np.int32)
    for tiles in permutations(range(9), 6):
        if tiles[0] > tiles[1] or tiles[2] > tiles[3] or tiles[4] > tiles[5]:
            continue
        pieces = [(index // 2, tile) for index, tile in enumerate(tiles)]
        if sorted(tile // 3 for shape, tile in pieces if tile % 3 == shape) != [MOVE, TRADE, GOAL]:
            continue
        for down in (some for size in range(6) for some in combinations(pieces, size)):
            covered, shapes = mask(tile for _, tile in down), sum(3**shape for shape, _ in down)
            kinds = mask(tile // 3 for shape, tile in down if tile % 3 == shape)
            table[covered, shapes, kinds] |= mask(9 * s + t for s, t in pieces if (s, t) not in down)
    return table


PLACEMENTS = _placements()


def tile_at(kinds: int, shapes: int, cell: int) -> int:
    return lowest(kinds >> cell & LAYERS) // 9 * 3 + lowest(shapes >> cell & LAYERS) // 9


def rule(active: int, kind: int) -> int:
    """Return the shape of the active tile of a kind."""
    return lowest(active >> 3 * kind & 7)


def moves(state: State, player: int) -> tuple[int, int, int, int, int]:
    mine, theirs, _, _, active, pool = state
    if pool or count(mine) + count(theirs) < 6:
        return placements(state)
    steps, empty = 0, BOARD & ~flatten(mine | theirs)
    for shape in range(3):
        steps |= (REACH[rule(active, MOVE), lowest(layer(mine, shape))] & empty) << 9 * shape
    return 0, 0, 0, steps, (1 << 9) - 1


def placements(state: State) -> tuple[int, int, int, int, int]:
    mine, theirs, kinds, shapes, active, pool = state
    covered = down = active_kinds = in_hand = 0
    for k in range(3):
        down += 3**k * (count(layer(mine, k)) + count(layer(theirs, k)))
        active_kinds |= (active >> 3 * k & 7 != 0) << k
        in_hand |= (layer(mine, k) == 0) * BOARD << 9 * k
    taken = flatten(mine | theirs)
    while taken:
        covered |= 1 << tile_at(kinds, shapes, lowest(taken))
        taken &= taken - 1
    pieces, free = 0, flatten(kinds) & ~flatten(mine | theirs)
    while free:
        cell = lowest(free)
        pieces |= (PLACEMENTS[covered, down, active_kinds] >> tile_at(kinds, shapes, cell) & LAYERS) << cell
        free &= free - 1
    pieces &= in_hand
    bare = BOARD & ~flatten(kinds)
    passing = 0 if pool or pieces else 1 << PASS - TRADES
    return layings(pool, bare), layings(pool >> 3, bare), layings(pool >> 6, bare), pieces, passing


def layings(pool: int, bare: int) -> int:
    return bare * (pool & 1 | (pool >> 1 & 1) << 9 | (pool >> 2 & 1) << 18)


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs, kinds, shapes, active, pool = state
    kind, (shape, cell), changed = move // 64, divmod(move % 64, 9), 0
    if move < PIECE_MOVES:
        kinds, shapes = kinds | 1 << 9 * kind + cell, shapes | 1 << 9 * shape + cell
        pool ^= 1 << 3 * kind + shape
    elif move < TRADES:
        mine, changed = mine & ~(BOARD << 9 * shape) | 1 << 9 * shape + cell, 1 << cell
    elif move != PASS:
        changed = traded(state, cell // 3, cell % 3)
        kinds, shapes = exchange(kinds, changed), exchange(shapes, changed)

    woken, matched = 0, flatten((mine | theirs) & shapes) & changed
    while matched:
        woken |= 1 << tile_at(kinds, shapes, lowest(matched)) & ~active
        matched &= matched - 1
    for k in range(3):
        if count(woken & 7 << 3 * k) == 1:
            active = active & ~(7 << 3 * k) | woken & 7 << 3 * k

    won, lost = meets_goal(mine, kinds, shapes, active), meets_goal(theirs, kinds, shapes, active)
    return (theirs, mine, kinds, shapes, active, pool), NEXT if won == lost else WIN if won else LOSS


def traded(state: State, i: int, j: int) -> int:
    """Return the two cells of trade (i, j): under my piece i and their piece j, or group i without its tile j."""
    mine, theirs, kinds, shapes, active, _ = state
    if rule(active, TRADE) == CIRCLE:
        return layer(mine, i) | layer(theirs, j)
    groups, others = (kinds, shapes) if rule(active, TRADE) == SQUARE else (shapes, kinds)
    return layer(groups, i) & ~layer(others, j)


def exchange(packed: int, pair: int) -> int:
    a, b = lowest(pair), lowest(pair & pair - 1)
    return packed ^ ((packed >> a ^ packed >> b) & LAYERS) * pair


def meets_goal(pieces: int, kinds: int, shapes: int, active: int) -> bool:
    cells = flatten(pieces)
    if active >> 3 * GOAL == 0 or count(cells) < 3:
        return False
    if rule(active, GOAL) == CIRCLE:
        return bool(HAS_LINE[cells])
    groups = kinds if rule(active, GOAL) == SQUARE else shapes
    return (cells == layer(groups, 0)) | (cells == layer(groups, 1)) | (cells == layer(groups, 2))


def label(move: int) -> str:
    return f"{KINDS[move // 64]} {SHAPES[move % 64 // 9]} {cell_name(move % 64 % 9)}"


TILES = [kind[0].upper() + shape[0] for kind in KINDS for shape in SHAPES]
MEANINGS = (
    ("one step", "along a row or column", "to a new row and column"),
    ("under rival pieces", "tiles of one kind", "tiles of one shape"),
    ("a line", "on tiles of one kind", "on tiles of one shape"),
)


def move_name(state: State, player: int, move: int) -> str:
    shape, cell = divmod(move % 64, 9)
    if move < PIECE_MOVES:
        return f"{TILES[move // 64 * 3 + shape]} {square(cell)}"
    if move < TRADES:
        piece = layer(state[0], shape)
        return step_name(piece, 1 << cell) if piece else f"{SHAPES[shape]} {square(cell)}"
    if move == PASS:
        return "pass"
    pair = traded(state, cell // 3, cell % 3)
    return f"trade {square(lowest(pair))} {square(lowest(pair & pair - 1))}"


def picture(state: State, player: int) -> str:
    _, _, kinds, shapes, active, pool = state
    standing = pieces(state, player, SHAPES)
    cells = [
        f"{TILES[tile_at(kinds, shapes, cell)]}/{piece}".removesuffix("/.")
        if flatten(kinds) >> cell & 1
        else "."
        for cell, piece in enumerate(standing)
    ]
    rules = [f"{kind.title():5} none yet" for kind in KINDS]
    for tile, initials in enumerate(TILES):
        if active >> tile & 1:
            rules[tile // 3] = f"{KINDS[tile // 3].title():5} {initials}: {MEANINGS[tile // 3][tile % 3]}"
    left = " ".join(initials if pool >> tile & 1 else ".." for tile, initials in enumerate(TILES))
    unplaced = [f"Pool {left}", *in_hand(standing, SHAPES)] if pool or standing.count(".") > 3 else []
    return drawing(grid(cells, room=7), *rules, *unplaced)


RULES = """
The board is 3x3. Each player has three pieces: a circle, a square and a triangle. The players share nine
tiles, one of each shape in each of three kinds: Move, Trade and Goal. Each tile is a rule, which binds both
players while the tile is active. X moves first.

The Move circle lets a piece step to any neighbouring cell, diagonals included. The Move square lets it go
anywhere in its row or column, and the Move triangle anywhere outside both. Pieces on the way never block.

The Trade circle lets you exchange two tiles that lie under pieces of different players. The Trade square
lets you exchange two tiles of one kind, and the Trade triangle two of one shape. The pieces stay on their
cells.

The Goal circle asks for your three pieces in a row, a column or a diagonal. The Goal square asks for them
on tiles of one kind, and the Goal triangle on tiles of one shape.

No tile is active at first. A tile becomes active when a move brings it together with a piece of its shape,
of either player. It stays so, even if the piece leaves, until another of its kind replaces it. If a trade
would make two tiles of one kind active at once, neither becomes so.

The game begins with placing. On your turn, put a tile from the pool on a bare cell, or a piece of yours on
a tile that has none. Exactly one tile of each kind must become active at this stage, so you may not place a
piece that would make this impossible. A player with nothing to place must pass. Once all tiles and pieces
are down, a turn either moves a piece of yours to a cell with no piece, or trades two tiles.

After every turn of either stage, if just one player meets the active Goal, that player wins, whoever moved.
If both do, play goes on.

Two points are our choices: positions may repeat, and if a trade matches both the active tile of a kind and
another of that kind, the other takes over.

A tile is written by its initials, so Gt is the Goal triangle, and Gt/Xc is that tile under X's circle.
Moves are written as "Gt b2" to place a tile, "circle b2" to place a piece, "a1-b2" to move one, "trade a1
b2" with the lower or left cell first, and "pass".
"""


def create() -> Game:
    return Game(
        "Proteus",
        (0, 0, 0, 0, 0, (1 << 9) - 1),
        moves,
        play,
        cap=200,
        label=label,
        move_name=move_name,
        picture=picture,
        description=prose(RULES),
    )
