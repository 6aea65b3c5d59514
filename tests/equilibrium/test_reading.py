"""Payoff matrices as people save them."""

import csv
import datetime
import io
import time
from dataclasses import astuple
from fractions import Fraction

import numpy as np
import openpyxl
import pandas as pd
import pytest
from dependencies import require
from hypothesis import given
from hypothesis import strategies as st

from gamesbook import equilibrium

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

GAME = [[3, -1], [-2, 1]]
WORDS, NUMBERS = (["Up", "Down"], ["Left", "Right"]), (["1", "2"], ["1", "2"])
NFG = 'NFG 1 R "A game" { "Ann" "Bob" } '


def read(text, **options):
    return equilibrium.read_matrix(io.StringIO(text), **options)


def contents(matrix):
    return matrix.to_numpy().tolist(), (list(matrix.index), list(matrix.columns))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path / "game.xlsx")
    return path / "game.xlsx"


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("3,-1\n-2,1", NUMBERS),
        ("\ufeff3;\u22121;;\r\n\u20132;+1;;\r\n;;;\r\n", NUMBERS),
        ("My game\n\n  3  -1\n -2   1", (["1", "2"], ["My", "game"])),
        ("Homework 3\n3,-1\n-2,1", NUMBERS),
        (",Left,Right\nUp,3,-1\nDown,-2,1", WORDS),
        ("sep=;\nMove;Left;Right\nUp;$3;-$1\nDown;-2,00 €;100%", WORDS),
        ("Exported,2024-03-01\n\n,Left,Right\nUp,3,-1\nDown,-2,1", WORDS),
        ("Left,Right\nUp,3,-1\nDown,-2,1", WORDS),
        ("     Left Right\nUp   3   -1\nDown -2  1", WORDS),
        ("| | Left | Right |\n|---|---|---|\n| Up | 3 | -1 |\n| Down | -2 | 1 |", WORDS),
        (",Left,Right\nUp,(3,-3),(-1, 1)\nDown,(-2,2),(1,-1)", WORDS),
        (',Left,Right\nUp,"3,-3","-1,1"\nDown,"-2,2","1,-1"', WORDS),
        ("\tLeft\tRight\nUp\t3, 7\t-1, 11\nDown\t-2, 12\t1, 9", WORDS),
        ("Left Right\nUp 3, -3  -1, 1\nDown -2, 2  1, -1", WORDS),
        ("(3; -2,5);(-1; 1,5)\n(-2; 2,5);(1; -0,5)", NUMBERS),
        ("Up,3,-1\nDown,-2,1", (WORDS[0], NUMBERS[1])),
        ("Left,Right\n3,-1\n-2,1", (NUMBERS[0], WORDS[1])),
        (",10,20\n0,3,-1\n5,-2,1", (["0", "5"], ["10", "20"])),
        (",2,1\nUp,3,-1\nDown,-2,1", (WORDS[0], ["2", "1"])),
        (",Left,Right\n2,3,-1\n1,-2,1", (["2", "1"], WORDS[1])),
        ("Fingers,1,2\n1,3,-1\n2,-2,1", NUMBERS),
        (",Min,Max\n4-1-1,3,-1\n4-1-1,-2,1", (["4-1-1 (1)", "4-1-1 (2)"], ["Min", "Max"])),
        (NFG + "{ 2 2 }\n\n3 -3 -2 2 -1 1 1 -1", NUMBERS),
        (NFG + '{ { "Up" "Down" } { "Left" "Right" } } "A {note}" 3 -3 -2 2 -1 1 1 -1', WORDS),
        (
            NFG
            + '{ { "" "" } { "a" "\\"}" } } { { "" 1, -1 } { "}" -1 1 } { "" 3,-3 } { "" -2, 2 } } 3 4 2 1',
            (["1", "2"], ["a", '"}']),
        ),
    ],
)
def test_one_game_in_many_hands(text, labels):
    assert contents(read(text)) == (GAME, labels)


@pytest.mark.parametrize(
    "text",
    [
        "Ann \\ Bob,Left,Right\nUp,3,-1\nDown,-2,1",
        ",,Bob,\n,,Left,Right\nAnn,Up,3,-1\n,Down,-2,1",
        "A title\n,,,Bob\n,,1,2\n,1,3,-1\nAnn,2,-2,1",
        NFG + "{ 2 2 } 3 -3 -2 2 -1 1 1 -1",
    ],
)
def test_the_players_keep_their_names(text):
    matrix = read(text)
    assert (matrix.index.name, matrix.columns.name, contents(matrix)[0]) == ("Ann", "Bob", GAME)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1/3,-1 1/2\n½,1e-2", "1/3 -3/2 1/2 1/100"),
        ("0,5;-1\n1/3;1.200,25", "1/2 -1 1/3 4801/4"),
        ("0,58 0,95\n0,93 0,7", "29/50 19/20 93/100 7/10"),
        ("-0,5;1,5\n2,5;1,05", "-1/2 3/2 5/2 21/20"),
        ('1.125,.5\n"1,200.5",1', "9/8 1/2 2401/2 1"),
        ("1.125,2\n3,-1", "9/8 2 3 -1"),
        ("0.333333333,0.333\n-0.142857143,0.30000000000000004", "1/3 333/1000 -1/7 3/10"),
        ("0.123456789,1e-9\n1 000,0", "123456789/1000000000 1/1000000000 1000 0"),
    ],
)
def test_numbers_are_read_exactly(text, expected):
    assert read(text).to_numpy().ravel().tolist() == list(map(Fraction, expected.split()))


@pytest.mark.parametrize(
    ("text", "message", "readings"),
    [
        (
            '"1,000",2\n3,4',
            "A1 holds '1,000'.*Set decimal",
            {"point": [[1000, 2], [3, 4]], "comma": [[1, 2], [3, 4]]},
        ),
        (
            "2;1.500\n3;4",
            "B1 holds '1.500'.*Set decimal",
            {"point": [[2, 1.5], [3, 4]], "comma": [[2, 1500], [3, 4]]},
        ),
        (
            "5,5;7,3\n2,8;6,4",
            "one number or a pair.*brackets",
            {"comma": [[Fraction(n, 10) for n in row] for row in [[55, 73], [28, 64]]]},
        ),
        ("3,3;0,5\n5,0;1,1", "one number or a pair.*brackets", {}),
        (
            "0,1,2\n1,3,-1\n2,-2,1",
            "first row and column could be",
            {"both": GAME, "none": [[0, 1, 2], [1, 3, -1], [2, -2, 1]]},
        ),
        (
            "Bid,L,R\n10,3,-1\n20,-2,1",
            "first column of numbers",
            {"both": GAME, "columns": [[10, 3, -1], [20, -2, 1]]},
        ),
        ("Bid,5,9\nU,3,-1\nD,-2,1", "first row of numbers", {"both": GAME, "rows": [[5, 9], *GAME]}),
        (",9,5\n2,3,-1\n1,-2,1", "corner is empty", {"both": GAME}),
        ("0,1\n3,-1\n-2,1", "Its first row could be", {"columns": GAME, "none": [[0, 1], *GAME]}),
    ],
)
def test_a_doubt_is_named_and_an_argument_settles_it(text, message, readings):
    with pytest.raises(ValueError, match=message):
        read(text)
    for word, expected in readings.items():
        assert (
            contents(read(text, **{"decimal" if word in ("point", "comma") else "labels": word}))[0]
            == expected
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no payoffs"),
        ("3,-1\n-2", "B2 is empty"),
        (",-1\n-2,1", "A1 is empty"),
        (",L,R,M\nU,3,-1\nD,-2,1", "D2 is empty"),
        ("3,-1\n-2,l", "B2 holds 'l', which is not a payoff"),
        ("3,-1\n-2,1\nx,y", "A3 holds 'x'"),
        (",L,R\nU,a,b\nM,3,-1\nD,-2,1", "two labels each"),
        ("(2),1,3\n(1),4,0", "A1 holds '\\(2\\)'.*minus sign"),
        ("1/0,1\n2,3", "A1 holds '1/0'"),
        ("1e999,1\n2,3", "at most 30 digits"),
        ("03-Jan,2\n04-Jan,1", "a date.*=1/3"),
        ("#REF!,#REF!\n2,1", "A1 holds '#REF!'.*formula"),
        ("0.5;1\n0,5;2", "one decimal mark"),
        ("(1,-1);0\n(2,-2);(3,-3)", "B1 holds '0'.*pairs in every cell"),
        (",L,,R,\nU,3,-3,-1,1\nD,-2,2,1,-1", "4 columns of payoffs, but labels for 2"),
        ("row,column,payoff\nU,L,3\nU,R,-1\nD,L,-2\nD,R,1", "two labels each"),
        ("3,0\n5,1\n\n3,5\n0,1", "Row 3 is empty.*two matrices"),
        (
            ",C,D\nC,(3,3),(0,5)\nD,(5,0),(1,1)",
            "neither zero-sum nor.*6 for 'C' against 'C'.*5 for.*Nashpy or Gambit",
        ),
        (NFG + "{ 2 1 } 1 1 0 0", "neither zero-sum nor.*Nashpy or Gambit"),
        (NFG + '{ 2 1 } { { "" 4 6 } } 1 0', "add up to 10 .* but to 0"),
        (NFG + '{ 2 1 } { { "" 1 -1 } } 1 2', "outcome '2', but defines 1"),
        (NFG + "{ 2 1 } 0,5 -0,5 1 -1", "4 numbers, not 6.*decimals with a point"),
        (NFG + "{ 2 1 } 1 -1 1 x", "has 'x'"),
        (NFG + "\n{ 2 0 }", "From line 2 it should have the strategies"),
        (NFG + "{ 99999999 2 } 1 -1", "limit is 200 strategies"),
        ('NFG 1 R "" { "a" "b" "c" } { 1 1 1 } 0 0 0', "not have two players.*Gambit"),
        ('EFG 2 R "" { "a" "b" }', "as a strategic game"),
        pytest.param("1,2\n" * 201, "201 x 2, but the limit is 200", id="tall"),
        pytest.param("1,2\n" * 200_000, "limit is 200 strategies", id="taller"),
        pytest.param("1," * 2000, "limit is 200 strategies", id="wide"),
        pytest.param("1" * 5_000_001, "limit is 5 MB", id="heavy"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(ValueError, match=f"^The file: .*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("text", "warning", "expected"),
    [
        (",L,R,Row min\nU,3,-1,-1\nD,-2,1,-2\nColumn max,3,1,", "sums up the others", GAME),
        *(
            (f",L,R,{label}\nU,3,-1,-1\nD,-2,1,-2", "Column D sums up", GAME)
            for label in (
                "Worst case",
                "Row mins",
                "row_min",
                "RowMin",
                "Security level",
                "Zeilenminimum",
                "Mínimo",
            )
        ),
        (",L,R,Floor\nU,3,-1,-1\nD,-2,1,-2", "'Floor' was read as a strategy", [[3, -1, -1], [-2, 1, -2]]),
        (",L,R\nU,3,-1\nD,-2,1\nCol max,3,2", "'Col max' was read as a strategy", [*GAME, [3, 2]]),
        ("3/3,1/5\n5/1,2/2", "If they are pairs", [[1, Fraction(1, 5)], [5, 1]]),
        ("3,-1\n-2,1\nFrom the lecture", "text in row 3", GAME),
        ("1,5;2,5\n3,5;1,25", "read as one number", [[1.5, 2.5], [3.5, 1.25]]),
        ("3,-3,-1,1\n-2,2,1,-1", "If they are pairs", [[3, -3, -1, 1], [-2, 2, 1, -1]]),
        ("5/5,2/8\n8/2,6/4", "If they are pairs", [[1, 0.25], [4, 1.5]]),
        ("x,1\ny,2", "one player has no choice", [[1], [2]]),
    ],
)
def test_what_is_left_out_or_assumed_brings_a_warning(text, warning, expected):
    with pytest.warns(UserWarning, match=warning) as heard:
        matrix = read(text)
    assert contents(matrix)[0] == expected
    assert [str(each.message) for each in heard] == matrix.attrs["notes"]
    assert heard[0].filename == __file__


def test_a_very_long_label_takes_no_time():
    start = time.process_time()
    assert contents(read("a" * 100_000 + ",Left,Right\nUp,3,-1\nDown,-2,1")) == (GAME, WORDS)
    assert time.process_time() - start < 5


def test_a_strategy_called_max_is_kept():
    with pytest.warns(UserWarning, match="'Max' was read as a strategy"):
        assert read(",Low,Mid,Max\nU,3,-1,5\nD,-2,1,0").shape == (2, 3)


def test_a_workbook_gives_its_fractions_back(tmp_path):
    rows = [[], [None, None, "Left", "Right"], [None, "Up", 1 / 3, 1.125], [None, "Down", "-2/7", 1000]]
    matrix = equilibrium.read_matrix(workbook(tmp_path, Notes=[["Due on Friday"]], Game=rows))
    assert contents(matrix) == ([[Fraction(1, 3), 1.125], [Fraction(-2, 7), 1000]], WORDS)
    assert "0.3333333333333333 as 1/3" in matrix.attrs["notes"][-1]


def test_a_workbook_with_two_games_needs_a_sheet_and_a_date_is_no_payoff(tmp_path):
    pairs = [["3, 7", "-1, 11"], ["-2, 12", "1, 9"]]
    file = workbook(tmp_path, Pairs=pairs, Dates=[[1, 2], [3, datetime.date(2024, 1, 3)]])
    with pytest.raises(ValueError, match=r"Set sheet to one of \['Pairs', 'Dates'\]"):
        equilibrium.read_matrix(file)
    matrix = equilibrium.read_matrix(file, sheet="Pairs")
    assert (contents(matrix)[0], matrix.attrs["total"]) == (GAME, 10)
    with pytest.raises(ValueError, match="B2 holds '2024-01-03', which is a date"):
        equilibrium.read_matrix(file, sheet="Dates")


def test_a_dataframe_of_text_keeps_its_numeric_labels():
    frame = pd.DataFrame([["6/2", -1], [-2, 1.0]], [20, 10], [7, 5])
    assert contents(equilibrium.read_matrix(frame)) == (GAME, (["20", "10"], ["7", "5"]))


def test_lopsided_pennies(shared):
    solution = equilibrium.solve_matrix(equilibrium.read_matrix(shared("cases/pennies.nfg")))
    assert solution.value == Fraction(1, 5)


def test_an_nfg_file_reads_as_openspiel_wrote_it():
    pyspiel = require("pyspiel")
    payoffs = np.random.default_rng(0).integers(-20, 20, (3, 5)) / 4
    text = pyspiel.game_to_nfg_string(pyspiel.create_matrix_game(payoffs.tolist(), (7 - payoffs).tolist()))
    assert (contents(read(text))[0], read(text).attrs["total"]) == (payoffs.tolist(), 7)


payoff = st.integers(-999, 999).map(Fraction) | st.fractions(-9, 9, max_denominator=12)
matrices = st.integers(2, 4).flatmap(
    lambda n: st.lists(st.lists(payoff, min_size=n, max_size=n), min_size=2, max_size=4)
)


@given(
    matrices, st.sampled_from(",;\t| "), st.sampled_from([".", ","]), st.none() | payoff, st.text("ab ,;'\"é")
)
def test_a_labelled_game_reads_back_however_it_is_written(game, separator, mark, total, word):
    def written(number):
        return f"{float(number):g}".replace(".", mark) if number.denominator in (2, 4, 5) else str(number)

    def cell(number):
        return written(number) if total is None else f"({written(number)}; {written(total - number)})"

    word = " ".join(word.split())
    labels = [f"r{word}{i}" for i in range(len(game))], [f"c{word}{j}" for j in range(len(game[0]))]
    rows = [
        ["Move", *labels[1]],
        *([name, *map(cell, row)] for name, row in zip(labels[0], game, strict=True)),
    ]
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    matrix = read(file.getvalue(), decimal="point" if mark == "." else "comma")
    assert (contents(matrix), matrix.attrs["total"]) == ((game, labels), total or 0)


@given(st.sampled_from(["", NFG, NFG + "{ 1 2 }"]), st.text('012-./,;() \n"{}x', max_size=30))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_any_text_gives_a_game_or_a_message_of_our_own(opening, text):
    try:
        outcome = {type(cell) for cell in read(opening + text).to_numpy().flat}
    except ValueError as error:
        outcome = str(error)
    assert outcome == {Fraction} or outcome.endswith(".")


def test_a_labelled_solution_still_unpacks_into_three_parts():
    rows = pd.DataFrame([[3, -1], [-2, 1]], ["up", "down"], ["left", "right"])
    solution = equilibrium.solve_matrix(rows)
    assert astuple(solution) == (solution.value, solution.row, solution.column)
    assert (solution.row_labels, solution.column_labels) == (("up", "down"), ("left", "right"))
