"""`Board` against loops over sets of (row, column), in Python and compiled."""

import operator
import pickle
from collections import namedtuple
from itertools import product

import numba
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gamesbook import ladder
from gamesbook._native.freezing import digest
from gamesbook.ladder.boards import AROUND, DIAGONAL, ORTHOGONAL, Board

SHAPES = [(rows, columns) for rows, columns in product(range(1, 64), repeat=2) if rows * columns <= 63]
FULL_SIZE = [(7, 9), (9, 7), (1, 63), (63, 1), (3, 21), (6, 7)]
HEXAGONAL = (*ORTHOGONAL, (1, 1), (-1, -1))


def answers(board, pieces, row, column, direction, length):
    cell = board.cell(row, column)
    return (
        board.locate(cell),
        (board.row(row), board.column(column)),
        (board.has(pieces, cell), board.put(pieces, cell), board.remove(pieces, cell)),
        (board.count(pieces), board.empty(pieces), board.count(~pieces), board.open_columns(pieces)),
        board.lowest_empty(pieces, column) if board.empty(pieces) & board.column(column) else -1,
        (board.step(pieces, direction), board.neighbours(pieces), board.neighbours(pieces, AROUND)),
        (board.group(pieces, cell), board.group(pieces, cell, directions=HEXAGONAL)),
        board.has_line(pieces, length),
    )


def naive_answers(rows, columns, pieces, row, column, direction, length):
    every, here = set(product(range(rows), range(columns))), (row, column)

    def number(places):
        return sum(2 ** (r * columns + c) for r, c in places)

    def near(places, ways):
        return {(r + up, c + right) for r, c in places for up, right in ways} & every

    def group(ways):
        found = edge = {here} & pieces
        while edge := near(edge, ways) & pieces - found:
            found = found | edge
        return number(found)

    free = every - pieces
    lines = ({(r + k * up, c + k * right) for k in range(length)} for r, c in pieces for up, right in AROUND)
    return (
        here,
        tuple(number(place for place in every if place[axis] == here[axis]) for axis in (0, 1)),
        (here in pieces, number(pieces | {here}), number(pieces - {here})),
        (len(pieces), number(free), len(free), sum(2**c for r, c in free if r == rows - 1)),
        min((r * columns + c for r, c in free if c == column), default=-1),
        tuple(number(near(pieces, ways)) for ways in ([direction], ORTHOGONAL, ORTHOGONAL + DIAGONAL)),
        (group(ORTHOGONAL), group(HEXAGONAL)),
        any(line <= pieces for line in lines),
    )


class Word(int):
    """An integer whose arithmetic fails where a machine's would overflow."""


def trap(name):
    def operate(left, right):
        assert "shift" not in name or 0 <= right < 64
        result = getattr(operator, f"__{name}__")(int(left), int(right))
        assert -(2**63) <= result < 2**63
        return Word(result)

    setattr(Word, f"__{name}__", operate)
    setattr(Word, f"__r{name}__", lambda right, left: operate(left, right))


for operation in ("add", "sub", "mul", "lshift", "rshift", "and", "or", "xor"):
    trap(operation)

compiled_answers = numba.njit(answers)


@st.composite
def questions(draw):
    rows, columns = draw(st.sampled_from(FULL_SIZE) | st.sampled_from(SHAPES))
    rng, density = draw(st.randoms(use_true_random=True)), draw(st.sampled_from([0.2, 0.4, 0.6, 0.8, 1]))
    pieces = {place for place in product(range(rows), range(columns)) if rng.random() < density}
    reach = st.integers(-2, 2) | st.integers(-70, 70)
    length = draw(st.integers(1, 5) | st.integers(1, 70))
    return (
        rows,
        columns,
        pieces,
        rng.randrange(rows),
        rng.randrange(columns),
        (draw(reach), draw(reach)),
        length,
    )


@settings(max_examples=200)
@given(questions())
@example((6, 7, {(0, 5), (0, 6), (1, 0), (1, 1)}, 0, 6, (0, 1), 4))  # four in a row only by wrapping round
@example((1, 63, {(0, column) for column in range(63)}, 0, 62, (0, 62), 63))
@example((63, 1, {(row, 0) for row in range(63)}, 62, 0, (62, 0), 64))
def test_every_method_agrees_with_loops_and_never_overflows(question):
    rows, columns, pieces, *rest = question
    board, expected = Board(rows, columns), naive_answers(*question)
    packed = sum(2 ** board.cell(*place) for place in pieces)
    assert answers(board, packed, *rest) == expected
    assert compiled_answers(board, packed, *rest) == expected
    assert answers(Board._make(map(Word, board)), packed, *rest) == expected


@pytest.mark.parametrize("ask", [answers, compiled_answers], ids=["Python", "compiled"])
@pytest.mark.parametrize(
    ("row", "column", "length"), [(6, 0, 4), (-1, 0, 4), (0, 7, 4), (0, -1, 4), (64, 0, 4), (0, 0, 0)]
)
def test_a_place_off_the_board_is_an_error(ask, row, column, length):
    with pytest.raises(ValueError, match=r"There is no|off the board|at least 1"):
        ask(Board(6, 7), 0, row, column, (0, 1), length)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda board: Board(8, 8), "64 cells, but the limit is 63.*For 8 by 8"),
        (lambda board: Board(0, 3), "rows must be at least 1"),
        (lambda board: Board(3, "4"), "columns must be a whole number"),
        (lambda board: board.cell(0, 3), r"no column 3 on Board\(rows=2, columns=3\). Give one from 0 to 2"),
        (lambda board: board.put(0, 6), "no cell 6"),
        (lambda board: board.has(0, (0, 1)), r"no cell \(0, 1\)"),
        (lambda board: board.remove(0, -1), "no cell -1"),
        (lambda board: board.empty((0, 0)), "must be one integer"),
        (lambda board: board.lowest_empty(board.column(1), 1), "column is full"),
        (lambda board: board.step(1, "up"), "direction must be"),
        (lambda board: board.neighbours(1, (1, 0)), "direction must be"),
        (lambda board: board.picture(1, 2, 4), "a letter for each of 3"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(Board(2, 3))


def test_pictures_and_names_are_as_in_chess():
    board = Board(2, 3)
    assert [board.name(cell) for cell in range(6)] == ["a1", "b1", "c1", "a2", "b2", "c2"]
    assert board.picture(0b1, 0b100000, 0b10, marks="XO#") == "2 . . O\n1 X # .\n  a b c"
    assert Board(10, 1).picture(1).splitlines()[::9] == ["10 .", " 1 X"]
    marks, names = Board(1, 63).picture(0, 2**62).splitlines()
    assert (marks[-5:], names[-5:], len(marks)) == (" .  O", "bj bk", len(names))


def test_a_board_pickles_and_names_its_compiled_code():
    board = Board(np.int64(6), 7.0)
    assert pickle.loads(pickle.dumps(board)) == board == Board(6, 7)
    assert len({digest(each) for each in (board, Board(7, 6), board._replace(edition=0))}) == 3


Place = namedtuple("Place", ["row", "column"])  # fields named as the board's methods are
SMALL, KNIGHT = Board(3, 4), [(2, 1), (2, -1), (1, 2), (1, -2)]


def knight_moves(state, player):
    return SMALL.neighbours(SMALL.put(0, SMALL.cell(state.row, state.column)), KNIGHT)


def knight_play(state, player, cell):
    row, column = SMALL.locate(cell)
    return Place(row, column), ladder.NEXT


def test_rules_may_mix_a_board_with_lists_and_named_tuples():
    game = ladder.Game("Knight", Place(0, 0), knight_moves, knight_play, stuck=ladder.LOSS, label=SMALL.name)
    assert list(ladder.position(game).moves.values()) == ["c2", "b3"]
    assert [ladder.perft(game, depth) for depth in (1, 2, 3)] == [2, 1, 0]
