"""A reading that rests on thin evidence or a guess has a caution, and a clean file has none."""

import re

import pytest

pytestmark = pytest.mark.filterwarnings("ignore::gamesbook.blotto.FieldWarning")

HEADER = "Name,North,South,East,West / "
ROWS = "Ann,2,4,6,8 / Bob,0,0,9,11 / Cy,1,5,5,9"
LINES = "Ann: 2,4,6,8 / Bob: 0,0,9,11 / Cy: 1,5,5,9"


@pytest.mark.parametrize(
    ("text", "caution"),
    [
        (HEADER + "Ann,2,4,6,8 / Bob,0,0,9,110", "so it is 119.*set soldiers"),
        (HEADER + ROWS + " / Di,5,5,5,6 / Ed,3,3,3,12 / Flo,0,0,0,21", "so it is 21.*set soldiers"),
        ("1,Ann,2,4,6,8", "whether column A is a castle"),
        ("Ann,4,1,2,3 / Bob,3,0,5,1", "whether column B is a castle"),
        ("Name,Floor,North,South / Ann,3,2,8 / Bob,3,1,9 / Cy,3,6,4", "whether column B is a castle"),
        ("Ann,,2,4,14 / Bob,,,9,11 / Cy,,5,5,10 / Di,,1,1,18", "whether column B is a castle"),
        ("Ann,2,4,14, / Bob,1,8,11,", "whether column E is a castle"),
        (HEADER + "Example,5,5,5,5 / " + ROWS, "may be playing as an entry: row 2"),
        (HEADER + ROWS + " / Soldiers,20,,,", "may be playing as an entry: row 5"),
        ("Send me four numbers that add up to twenty, like 5,5,5,5 / " + LINES, "may be playing.*row 1"),
        (HEADER + ROWS + " / Late from di@example.com: 5 5 5 5", "may be a plan, which is not used: row 5"),
        (LINES + " / Di: / 5 / 5 / 5 / 5", "no plan was found there: lines 4, 5"),
        (HEADER + ",5,3,2,1 / " + ROWS, "Row 2 has no name.*set values"),
        ("Name,$50,$30,$20,$10 / " + ROWS, "their points, set values"),
        ("Name,Gold - 5,Silver - 3,Tin - 2,Lead - 1 / " + ROWS, "their points, set values"),
        ("3,1,,2, / 1,0,1,3,1 / 0,1,2,3,0 / 1,2,0,3,0", "Row 1 was taken for the header"),
        ("When,Name,C1,C2,C3 / 9:00,Ann,2,4,14 / 9:01,Bob,6,4,10 / ,,4,4,12", "may be playing.*row 4"),
        ("Entries / 2,4,6,8 / Ann / 0,0,9,11 / Bob / 1,5,5,9 / Cy", "the name above it"),
        (LINES + " / Ann (corrected): 3,3,6,8", "remark in brackets, in row 4"),
        ("25 soldiers each / " + HEADER + ROWS, "speaks of 25 soldiers"),
        ("Abteilung,Teilnehmer,C1,C2 / HR,Ann,4,6 / IT,Bob,5,5", "set name_column"),
    ],
)
def test_a_doubt_is_named_without_a_plan_or_an_address(read, text, caution):
    (said,) = read(text).cautions
    assert re.search(caution, said)
    assert not re.search(r"@|5.5.5.5|2,? ?4,? ?6", said)


def test_a_budget_that_most_rows_exceed_casts_doubt_on_the_columns(read):
    (said,) = read("6,0,6 / 0,6,6 / 4,2,6 / 5,1,6", soldiers=6).cautions
    assert "Check the castle columns" in said


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        LINES,
        "20 soldiers each / " + HEADER + ROWS,
        "Name,C1,C2,Why / Ann,4,6,C1=3 C2=7 at first / Bob,5,5,C1=1 C2=9 too",
        HEADER + "Ann,2,4,6,8 / Bob,0,0,9,11",
        "Name,Q3,Q4,Q5,Q6 / " + ROWS,
        "1,Ann,2,4,6,8 / 2,Bob,0,0,9,11",
        ",Ann,2,4,6,8, / ,Bob,0,0,9,11,",
        "Email,C1,C2 / total@example.com,4,6 / b@example.com,5,5 / sample@example.com,3,7",
    ],
)
def test_a_clean_file_has_no_caution(read, text):
    field = read(text)
    assert (field.cautions, len(field.rejected)) == ((), 0)


@pytest.mark.parametrize("text", ["Points: 4,3,2,1 / " + LINES, HEADER + ",4 pts,3 pts,2 pts,1 pt / " + ROWS])
def test_a_line_of_points_gives_values_and_never_an_order(read, text):
    field = read(text)
    assert (field.plans[0].tolist(), field.rules.values, field.illegal) == ([2, 4, 6, 8], (4, 3, 2, 1), 0)
    assert len(field.cautions) == 1
