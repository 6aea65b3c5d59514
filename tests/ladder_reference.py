"""Slow, plain versions of what the ladder package computes, and of the rules that no published count reaches."""

import math
from functools import cache
from itertools import combinations, permutations, product

from dependencies import require

from gamesbook.ladder import AGAIN, DRAW, LOSS, NEXT, WIN


def open_spiel():
    return require("pyspiel")


def step(game, state, player, move):
    """Return the next state and player, and the first player's value if the game is over (ignoring the cap)."""
    state, sequel = game.play(state, player, move)
    value = None if sequel in (NEXT, AGAIN) else for_first(sequel, player)
    player = player if sequel == AGAIN else 1 - player
    if value is None and not game.legal_moves(state, player):
        value = for_first(game.stuck, player)
    return tuple(map(int, state)), player, value


def for_first(sequel, player):
    return {WIN: 1, DRAW: 0, LOSS: -1}[sequel] * (-1) ** player


def minimax(game, plies):
    """Return the first player's value of each first move, if the game is drawn after `plies`."""

    @cache
    def after(state, player, move, left):
        state, player, value = step(game, state, player, move)
        if value is not None or left == 1:
            return value or 0
        best = min if player else max
        return best(after(state, player, reply, left - 1) for reply in game.legal_moves(state, player))

    return {move: after(game.start, 0, move, plies) for move in game.legal_moves(game.start, 0)}


def bandit(rewards, iterations, exploration):
    """Return UCB1's pulls of each arm, when each always pays the same."""
    pulls = [1] * len(rewards)
    for total in range(len(rewards), iterations):
        bounds = [
            r + exploration * math.sqrt(math.log(total) / n) for r, n in zip(rewards, pulls, strict=True)
        ]
        pulls[bounds.index(max(bounds))] += 1
    return pulls


def wilson(score, n, z=1.959963984540054):
    return (score + z * z / (2 * n) - z * math.sqrt(score * (1 - score) / n + z * z / (4 * n * n))) / (
        1 + z * z / n
    )


# Each of these yields (position, verdict) for every move: the verdict is the mover's, or NEXT.

CELLS = list(product(range(3), repeat=2))
WAYS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def by_lead(lead):
    return WIN if lead > 0 else LOSS if lead < 0 else DRAW


def twenty_seven(stacks, player):
    """A position is nine tuples of owners, top first."""

    def options(stacks, player):
        own = [cell for cell, stack in enumerate(stacks) if stack[:1] == (player,)]
        targets = [(cell, cell + len(own) * (-1) ** player) for cell in own]
        return [(a, b, n + 1) for a, b in targets if 0 <= b < 9 for n in range(len(stacks[a]))]

    if not options(stacks, player):
        yield stacks, NEXT
    for a, b, n in options(stacks, player):
        new = list(stacks)
        new[a], new[b] = stacks[a][n:], stacks[a][:n] + stacks[b]
        over = not options(new, 0) and not options(new, 1)
        yield tuple(new), by_lead((len(new[8]) - len(new[0])) * (-1) ** player) if over else NEXT


def tak(position, player):
    """A position is nine tuples of owners, top first, and the set of cells topped by a wall."""
    stacks, walls = position

    def judged(new, walls):
        flats = [{c for c in range(9) if new[c][:1] == (p,) and c not in walls} for p in (player, 1 - player)]
        spent = any(sum(stack.count(p) for stack in new) == 10 for p in (0, 1))
        verdict = by_lead(len(flats[0]) - len(flats[1])) if all(new) or spent else NEXT
        return (tuple(new), frozenset(walls)), WIN if road(flats[0]) else LOSS if road(flats[1]) else verdict

    opening = sum(map(len, stacks)) < 2
    for cell, (row, column) in enumerate(CELLS):
        if not stacks[cell]:
            new = [*stacks[:cell], (1 - player if opening else player,), *stacks[cell + 1 :]]
            yield from (judged(new, walls | extra) for extra in [set(), {cell}][: 2 - opening])
        elif stacks[cell][0] == player and not opening:
            for (down, right), drops in product(WAYS, [[1], [2], [3], [1, 1], [1, 2], [2, 1]]):
                path = [(row + k * down, column + k * right) for k in range(1, len(drops) + 1)]
                if sum(drops) > len(stacks[cell]) or any(
                    c not in CELLS or CELLS.index(c) in walls for c in path
                ):
                    continue
                new, hand = list(stacks), stacks[cell][: sum(drops)]
                new[cell] = stacks[cell][sum(drops) :]
                for to, n in zip(map(CELLS.index, path), drops, strict=True):
                    new[to], hand = hand[-n:] + new[to], hand[:-n]
                yield judged(new, walls - {cell} | {to} if cell in walls else walls)


def road(flats):
    for axis in (0, 1):
        reached = {CELLS[c] for c in flats if CELLS[c][axis] == 0}
        for _ in range(9):
            reached |= {(r + a, c + b) for r, c in reached for a, b in WAYS} & {CELLS[c] for c in flats}
        if any(cell[axis] == 2 for cell in reached):
            return True
    return False


def proteus(position, player):
    """A position is each cell's (kind, shape) or None, each cell's (owner, shape) or None, and each kind's rule."""
    tiles, pieces, active = position

    def judged(new_tiles, new_pieces):
        woken = [
            tile
            for tile, piece, *before in zip(new_tiles, new_pieces, tiles, pieces, strict=True)
            if piece and tile[1] == piece[1] and [tile, piece] != before and active[tile[0]] != tile[1]
        ]
        alone = {kind: shape for kind, shape in woken if [k for k, _ in woken].count(kind) == 1}
        rules = tuple(alone.get(kind, active[kind]) for kind in range(3))
        mine, theirs = (meets(new_tiles, new_pieces, rules[2], p) for p in (player, 1 - player))
        return (new_tiles, new_pieces, rules), NEXT if mine == theirs else WIN if mine else LOSS

    def put(items, changes):
        return tuple(changes.get(cell, item) for cell, item in enumerate(items))

    free = [cell for cell in range(9) if not pieces[cell]]
    if None in tiles or len(free) > 3:
        pool = set(product(range(3), repeat=2)) - set(tiles)
        found = [(put(tiles, {cell: tile}), pieces) for tile in pool for cell in free if not tiles[cell]]
        for cell, shape in product(free, range(3)):
            new = put(pieces, {cell: (player, shape)})
            if tiles[cell] and (player, shape) not in pieces:
                down = frozenset((tile, piece[1]) for tile, piece in zip(tiles, new, strict=True) if piece)
                found += [(tiles, new)] * can_finish(down)
        yield from (judged(*each) for each in found or [(tiles, pieces)])
        return
    for a, b in product(range(9), free):
        down, right = abs(a // 3 - b // 3), abs(a % 3 - b % 3)
        allowed = [max(down, right) == 1, down * right == 0, down * right > 0][active[0]]
        if pieces[a] and pieces[a][0] == player and allowed:
            yield judged(tiles, put(pieces, {a: None, b: pieces[a]}))
    for a, b in combinations(range(9), 2):
        opposed = pieces[a] and pieces[b] and pieces[a][0] != pieces[b][0]
        if [opposed, tiles[a][0] == tiles[b][0], tiles[a][1] == tiles[b][1]][active[1]]:
            yield judged(put(tiles, {a: tiles[b], b: tiles[a]}), pieces)


@cache
def can_finish(down):
    shapes = [shape for shape in range(3) for _ in range(2 - [s for _, s in down].count(shape))]
    tiles = set(product(range(3), repeat=2)) - {tile for tile, _ in down}
    endings = ([*down, *zip(rest, shapes, strict=True)] for rest in permutations(tiles, len(shapes)))
    return any(
        sorted(tile[0] for tile, shape in ending if tile[1] == shape) == [0, 1, 2] for ending in endings
    )


def meets(tiles, pieces, goal, player):
    cells = [cell for cell, piece in enumerate(pieces) if piece and piece[0] == player]
    if goal is None or len(cells) < 3:
        return False
    if goal:
        return len({tiles[cell][goal - 1] for cell in cells}) == 1
    (a, b), (c, d), (e, f) = (CELLS[cell] for cell in cells)
    return (c - a) * (f - b) == (e - a) * (d - b)


def othello(grid, player):
    """A position is a tuple of rows of owners, with None for an empty cell."""
    places = dict(zip(product(range(len(grid)), repeat=2), sum(grid, ()), strict=True))

    def turned(owners, place, player):
        found = []
        for up, right in set(product((-1, 0, 1), repeat=2)) - {(0, 0)}:
            line = [(place[0] + up, place[1] + right)]
            while owners.get(line[-1]) == 1 - player:
                line.append((line[-1][0] + up, line[-1][1] + right))
            found += line[:-1] if owners.get(line[-1]) == player else []
        return found

    def options(owners, player):
        return [place for place in owners if owners[place] is None and turned(owners, place, player)]

    changes = [[place, *turned(places, place, player)] for place in options(places, player)]
    for change in changes or [[]]:
        after = places | dict.fromkeys(change, player)
        lead = sum((owner == player) - (owner == 1 - player) for owner in after.values())
        rows = tuple(tuple(after[r, c] for c in range(len(grid))) for r in range(len(grid)))
        yield rows, NEXT if options(after, 0) or options(after, 1) else by_lead(lead)


def sow(holes, pit, empty_capture):
    """Play Kalah on a list of the mover's pits and store, then the other's. Return it and what follows."""
    holes, pits = list(holes), len(holes) // 2 - 1
    hand, holes[pit] = holes[pit], 0
    for _ in range(hand):
        pit = (pit + 1) % (len(holes) - 1)
        holes[pit] += 1
    if pit < pits and holes[pit] == 1 and (empty_capture or holes[2 * pits - pit]):
        holes[pits] += 1 + holes[2 * pits - pit]
        holes[pit] = holes[2 * pits - pit] = 0
    if any(holes[:pits]) and any(holes[pits + 1 : -1]):
        return holes, AGAIN if pit == pits else NEXT
    mine, theirs = sum(holes[: pits + 1]), sum(holes[pits + 1 :])
    return [*[0] * pits, mine, *[0] * pits, theirs], by_lead(mine - theirs)
