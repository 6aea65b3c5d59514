"""own/matrix on a student's files."""

import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from reports import assert_reads_cleanly, text_of

from gamesbook import equilibrium
from gamesbook.publishing import running
from gamesbook.publishing.contents import select

pytestmark = pytest.mark.usefixtures("no_kernel")


def report(folder, text, **parameters):
    (file := folder / "game.csv").write_text(text, encoding="utf-8")
    (page,) = running.run("own/matrix", {"matrix": file, **parameters}, folder / "out")
    assert_reads_cleanly([page])
    return page


def assert_sums_are_right(text, count):
    """Do the certificate's arithmetic, as a student would."""
    plain = text.translate(str.maketrans("\u2212\u00d7", "-*"))
    sums = re.findall(r": (\(\d+\*[^=:]+) = (-?[\d/]+)", plain)
    assert len(sums) == count
    for working, result in sums:
        assert eval(re.sub(r"\d+", r"Fraction(\g<0>)", working)) == Fraction(result)


def test_the_example_opens_with_its_answer_and_shows_dominance_by_mixes():
    (chapter,) = select("own/matrix")
    outputs = [output["data"] for cell in chapter.read().cells for output in cell.get("outputs", [])]
    prose = [" ".join(re.sub(r"</?em>|\*\*", "", data.get("text/markdown", "")).split()) for data in outputs]
    # For two rows and two columns the value is (ad - bc) / (a + d - b - c).
    assert prose[0].startswith(f"The value of the game is {Fraction(3 * 5 - 9 * 8, 3 + 5 - 9 - 8)} ")
    assert re.findall(r"'s ([\w ]+) is strictly dominated by the mix", " ".join(prose)) == [
        "Chip",
        "Stand still",
    ]
    assert_sums_are_right(" ".join(prose), 6)


@pytest.mark.slow
def test_a_constant_sum_game_with_hostile_labels(tmp_path):
    names = ["<b>*a*</b>", "=1+1", "$x^$"]
    payoffs = [[0, -1, Fraction(1, 2)], [1, 0, -1], [-2, 1, 0]]
    lines = [";".join(["<i>Ann \\ $Bob$", *names])]
    lines += [
        ";".join([n, *(f"({x}, {10 - x})" for x in row)]) for n, row in zip(names, payoffs, strict=True)
    ]
    with pytest.warns(UserWarning, match="text in row 5") as heard:
        page = report(tmp_path, "\n".join([*lines, "A footnote"]))
    assert len(heard) == 1
    text, soup = text_of(page), BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")
    assert not soup.select("main b, main i, main math")
    assert all(f"{name}: (" in text for name in names)
    assert "There are none." in text
    assert "Yes. Any other mix" in text
    assert_sums_are_right(text, 6)
    table = pd.read_csv(tmp_path / "out/tables/own-matrix-solution.csv")
    value, *chances = map(Fraction, table.numerator.tolist(), table.denominator.tolist())
    equilibrium.check_matrix(payoffs, value, chances[:3], chances[3:])
    assert f"add up to 10, so the game is as good as zero-sum, and $Bob$ gets {10 - value}." in text
    assert table.strategy[2] == "'=1+1"


@pytest.mark.slow
def test_a_game_with_a_saddle_point_and_many_equilibria(tmp_path):
    text = text_of(report(tmp_path, "0,1,2\n1,2,2\n2,2,3", labels="both"))
    assert "Row can play any of these, or any blend of them, and no other: row 1 row 2" in text
    assert "Column has no other optimal mix." in text
    assert "holds for row 1 against column 1 and row 2 against column 1." in text
    assert "row 1 is weakly dominated by row 2, which earns (2, 3) rather than (2, 2)." in text


@pytest.mark.slow
def test_long_fractions_are_given_in_full_and_a_larger_game_gets_one_other_mix(tmp_path):
    game = np.random.default_rng(0).integers(-(10**6), 10**6, (13, 14))
    solution = equilibrium.solve_matrix(game)
    rows = [*game, game[np.argmax(solution.row)]]
    text = text_of(report(tmp_path, "\n".join(",".join(map(str, row)) for row in rows)))
    assert f"in full value : {solution.value} " in text
    assert "Row can also play this" in text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(3,3),(0,5)\n(5,0),(1,1)", "Nashpy or Gambit"),
        ("7,2\n" * 51, "51 x 2, but the page takes at most 50"),
        ("1e-40,1\n1,1e40", "more than 60 digits"),
    ],
    ids=["general", "large", "long"],
)
def test_a_refusal_comes_before_any_page(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        report(tmp_path, text)
    assert not (tmp_path / "out").exists()
