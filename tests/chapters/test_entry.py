"""own/entry, and the forecast chapter after a change of rules, run as an entrant runs them."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from reports import assert_reads_cleanly, text_of

from gamesbook import blotto
from gamesbook.chapters.settings.entry import EntrySettings
from gamesbook.publishing import running
from gamesbook.publishing.contents import select

pytestmark = pytest.mark.usefixtures("no_kernel")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, rules in {
        "_old_.csv": blotto.Rules([1, 2, 3], 9),
        "new.csv": blotto.Rules([1] * 4, 20),
    }.items():
        np.savetxt(name, blotto.random_plans(rules, 12), "%d", ",")


def run(target, **parameters):
    (page,) = running.run(target, {"starts": 20, **parameters})
    assert_reads_cleanly([page])
    return text_of(page)


@pytest.mark.slow
def test_the_page_opens_with_the_plan_that_recommend_gives_and_judges_the_readers_own():
    text = run("own/entry", soldiers=30, values="2,3,4,5", seed=5, entries=40, plan="0,10,10,9")
    advice = blotto.recommend(blotto.Rules([2, 3, 4, 5], 30), seed=5, entries=40, starts=20)
    opening = text[: text.index("Why this plan?")]
    assert f"hand in {', '.join(map(str, advice.plan))} If you have 40 rivals" in opening
    assert f"(wins minus losses, per match) of about {advice.margin.likely:.0%}" in opening

    def outcomes(plan, rivals):
        return np.sign(np.sign(np.subtract(plan, rivals)) @ [2, 3, 4, 5])

    assert f"has a margin of {outcomes([0, 10, 10, 9], advice.forecast.plans).mean():.1%}" in opening
    assert f"It loses to {(outcomes(advice.plan, advice.forecast.plans) < 0).mean():.1%}" in text
    threats = pd.read_csv("report/tables/own-entry-threats.csv")
    rivals = threats.filter(like="plan_").to_numpy()
    assert set(outcomes(advice.plan, rivals)) == {-1}
    assert threats.score[0] == pytest.approx(outcomes(rivals[0], advice.forecast.plans).mean()), (
        "as the scorer"
    )
    assert "only 4 real rounds" in text


@pytest.mark.slow
def test_past_rounds_keep_their_own_rules_and_the_contest_takes_every_option():
    options = {"ranking": "points", "ties": "nobody", "step": 0.5, "scoring": "runs:2:1"}
    text = run("own/entry", rounds="_old_.csv,new.csv", past_values="3,2,1:5,5,5,5", **options)
    assert "With 20 soldiers for 4 castles worth 5, 5, 5, 5 points, hand in" in text
    assert "_old_.csv (12 entries, 9 soldiers for 3 castles worth 3, 2, 1 points)" in text
    assert re.search(r"12 rivals, expect about \w+ place, and a points share of about \d+%", text)
    assert "Taking 2 castles in a row" in text
    assert "Riddler" not in text


@pytest.mark.slow
def test_soldiers_stay_at_home_where_that_pays_and_a_slow_function_is_said_to_be():
    Path("my.py").write_text(
        "from fractions import Fraction\n"
        "def thrift(outcomes, values, mine, theirs):\n"
        "    won, lost = (sum(v for o, v in zip(outcomes, values) if o == side) for side in (1, -1))\n"
        "    return won + float(Fraction(20 - sum(mine), 2)), lost + (20 - sum(theirs)) / 2\n"
    )
    text = run("own/entry", soldiers=20, values="1,2,3", ranking="points", scoring="my.py:thrift", starts=4)
    plan = re.search(r"hand in (\d+), (\d+), (\d+) That keeps (\d+) at home", text).groups()
    assert sum(map(int, plan)) == 20
    assert int(plan[-1]) >= 8, "even taking every castle is worth only twelve soldiers"
    assert "do not adapt to your scoring" in text[: text.index("Why this plan?")]
    assert "score and place" not in text, "there is no scorer"
    assert "could not be compiled" in text[: text.index("Why this plan?")]


def test_a_past_round_has_the_contests_values_only_if_it_has_as_many_castles():
    past = EntrySettings(rounds="_old_.csv,new.csv,1", values="4,4,1,1", soldiers=7).load_past()
    assert [(each.rules.values, each.rules.soldiers) for each in past] == [
        ((1, 2, 3), 9),
        ((4, 4, 1, 1), 20),
        (tuple(range(1, 11)), 100),
    ]
    assert EntrySettings(past_values=[[1, 2], (3,)]) == EntrySettings(past_values="1,2:3")


def test_a_past_round_keeps_the_points_that_its_file_states():
    Path("own.csv").write_text("Name,North (9 points),South (4 points),East (1 point)\nA,5,3,2\nB,6,4,0\n")
    (past,) = EntrySettings(rounds="own.csv", values="1,2,3").load_past()
    assert past.rules.values == (9, 4, 1)


@pytest.mark.parametrize(("entries", "ends"), [(1, {-1, 0, 1}), (2, {-1, -0.5, 0, 0.5, 1})])
def test_the_ends_of_a_range_are_margins_that_so_few_matches_can_give(entries, ends):
    margin = blotto.recommend(blotto.Rules([2, 3, 4, 5], 30), entries=entries, starts=2).margin
    assert {margin.low, margin.high} <= ends
    assert margin.low < margin.likely < margin.high


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"past_values": "1,2"}, "Name their files in rounds"),
        ({"rounds": "new.csv", "past_soldiers": "9,20"}, "given for 2 rounds, but rounds lists 1"),
        ({"rounds": "new.csv", "past_values": "1,2"}, "2 values for 4 castles.*past_values"),
        (
            {"rounds": "mixed.csv", "past_soldiers": 9},
            "3 of its 5 entries are illegal.*columns. To give.*past_soldiers",
        ),
        ({"soldiers": 5, "values": "1,2", "plan": "3,3"}, "more than the 5 allowed"),
    ],
)
def test_mistakes_are_named_before_anything_runs(parameters, message):
    Path("mixed.csv").write_text("3,3,3\n0,4,5\n" + "4,4,4\n" * 3)
    with pytest.raises(ValueError, match=message):
        running.check_parameters(select("own/entry"), parameters)


@pytest.mark.slow
def test_the_forecast_chapter_rescales_earlier_rounds_to_the_last():
    text = run("blotto/forecast", rounds="_old_.csv,new.csv", resamples=5)
    plan = re.search(r"suggestion for the next is ([\d, ]+), the reply", text)[1]
    assert blotto.Rules([1, 2, 3, 4], 20).check(list(map(int, plan.split(","))))
    assert text.count("That round had other rules than the last") == 1
