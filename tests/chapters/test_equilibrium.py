"""The chapters stay true on games other than their defaults."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from reports import assert_reads_cleanly, text_of

from gamesbook import blotto, equilibrium
from gamesbook.publishing import running

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_kernel")]


def test_the_first_chapter_on_unequal_castles_writes_a_true_certificate(tmp_path):
    given = {"values": "1,2,3", "payoff": "margin", "plan": "1,2,3", "rounds": 1000}
    (page,) = running.run("equilibrium/cycle", given, tmp_path)
    assert_reads_cleanly([page])
    assert "The value of 6 against 5 is 201/215" in text_of(page)
    assert "The article reports" not in text_of(page)
    table = pd.read_csv(tmp_path / "tables/equilibrium-cycle-certificate.csv")
    mixes = [
        {
            (row.plan_1, row.plan_2, row.plan_3): Fraction(row.numerator, row.denominator)
            for row in side.itertuples()
        }
        for _, side in table.groupby("player", sort=False)
    ]
    equilibrium.check_blotto(equilibrium.Game(6, 5, [1, 2, 3], "margin"), Fraction(201, 215), *mixes)


def test_both_chapters_on_a_game_with_a_best_move(tmp_path):
    given = {"soldiers": 3, "values": "1,5", "enemy": 9, "rounds": 100, "population": 100, "starts": 10}
    first, second = running.run("equilibrium", given, tmp_path)
    assert_reads_cleanly([first, second])
    assert "some plan never loses" in text_of(first)
    assert "random plans stand in for people" in text_of(second)


def test_the_second_chapter_on_an_office_tournament(tmp_path):
    plans = blotto.random_plans(blotto.Rules(range(1, 6), 30), 40)
    pd.DataFrame(plans, columns=[f"Castle {n}" for n in range(1, 6)]).to_csv(
        tmp_path / "office.csv", index=False
    )
    given = {"field": tmp_path / "office.csv", "population": 1000, "starts": 100}
    (page,) = running.run("equilibrium/perfect", given, tmp_path / "out")
    assert_reads_cleanly([page])
    assert "Riddler rounds" not in text_of(page)
    war = pd.read_csv(tmp_path / "out/tables/equilibrium-perfect-war.csv")
    results = np.sign(np.sign(war.filter(like="plan_").to_numpy()[:, None] - plans) @ np.arange(1, 6))
    assert f"a margin of {war.probability @ results.mean(axis=1):.1%} against the entries" in text_of(page)
