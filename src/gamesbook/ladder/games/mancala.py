"""Mancala, by the rules of Kalah. A move is one of the player's pits, counted from 0 in the order of sowing.

The state is two *sides*, the mover's first. A side has a byte for each pit, and then one for the store.
"""

from string import ascii_lowercase

from gamesbook._core.checks import whole_number
from gamesbook.ladder.games._grid import switch
from gamesbook.ladder.rules import AGAIN, DRAW, LOSS, NEXT, WIN, Game, State

MAX_PITS, MAX_SEEDS = 6, 20  # a side fits in an integer, and all the seeds in a byte


def held(side: int, hole: int) -> int:
    """Return the seeds in a pit or a store."""
    return side >> 8 * hole & 255


def one_each(holes: int) -> int:
    """Return a side with a seed in each of its first few holes."""
    return 0x01_01_01_01_01_01_01 >> 8 * (MAX_PITS + 1 - holes)


def create(pits: int = 6, seeds: int = 4, empty_capture: bool = False) -> Game:
    pits, seeds = whole_number(pits, "pits", 1, MAX_PITS), whole_number(seeds, "seeds", 1, MAX_SEEDS)
    empty_capture = switch(empty_capture, "empty_capture")
    circuit, in_pits = 2 * pits + 1, (1 << 8 * pits) - 1  # sowing skips the opponent's store

    def moves(state: State, player: int) -> int:
        legal = 0
        for pit in range(pits):
            legal |= (held(state[0], pit) > 0) << pit
        return legal

    def gathered(side: int) -> int:
        """Return a side with all its seeds in the store."""
        total = 0
        for hole in range(pits + 1):
            total += held(side, hole)
        return total << 8 * pits

    def play(state: State, player: int, pit: int) -> tuple[State, int]:
        mine, theirs = state
        hand = held(mine, pit)
        mine -= hand << 8 * pit
        laps, last = divmod(pit + hand, circuit)  # as if sown from the first pit, less those up to this one
        mine += laps * one_each(pits + 1) + one_each(min(last, pits) + 1) - one_each(pit + 1)
        theirs += laps * one_each(pits) + one_each(max(last - pits, 0))
        if last < pits and held(mine, last) == 1:
            opposite = pits - 1 - last
            taken = held(theirs, opposite)
            if taken or empty_capture:
                mine += (taken + 1 << 8 * pits) - (1 << 8 * last)
                theirs -= taken << 8 * opposite
        if mine & in_pits and theirs & in_pits:
            return ((mine, theirs), AGAIN) if last == pits else ((theirs, mine), NEXT)
        mine, theirs = gathered(mine), gathered(theirs)
        return (theirs, mine), WIN if mine > theirs else LOSS if mine < theirs else DRAW

    def move_name(state: State, player: int, pit: int) -> str:
        return ascii_lowercase[pits - 1 - pit if player else pit]

    def picture(state: State, player: int) -> str:
        first, second = (
            [held(side, hole) for hole in range(pits + 1)] for side in (state[player], state[1 - player])
        )
        width = len(str(2 * pits * seeds))

        def row(items: list[int] | str) -> str:
            return " ".join(str(item).rjust(width) for item in items)

        margin = " " * (width + 5)
        return (
            f"O [{second[-1]:{width}}] {row(second[-2::-1])}\n"
            f"{margin}{row(first[:-1])} [{first[-1]:{width}}] X\n"
            f"{margin}{row(ascii_lowercase[:pits])}"
        )

    size = "" if (pits, seeds) == (6, 4) else f" {pits}x{seeds}"
    condition = "even if the opposite pit is empty" if empty_capture else "and the opposite pit is not empty"
    return Game(
        f"Mancala{size}{' with empty captures' * empty_capture}",
        (seeds * one_each(pits),) * 2,
        moves,
        play,
        move_name=move_name,
        picture=picture,
        description=f"These are the rules of Kalah. Each player has a row of {pits} pit{'s' * (pits > 1)}, with "
        f"{seeds} seed{'s' * (seeds > 1)} in each, and a store. X moves first, and has the lower row and the store "
        "on the right. On a turn, take all the seeds from one of your pits and sow them anticlockwise, one in each "
        "pit and in your own store, but not in your opponent's store. If the last seed falls in your store, move "
        f"again. If it falls in an empty pit of yours, {condition}, it goes to your store with all the seeds "
        "opposite. The game ends as soon as either row is empty, and the seeds in the other row go to its owner. "
        "Whoever has more seeds wins, and equal numbers are a draw.",
    )
