"""Rules by territory, the ways to hold back, and the report in words."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import risk_reference as reference
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from gamesbook import cli, risk
from gamesbook.risk import plots
from gamesbook.risk.routes import plan_route
from gamesbook.risk.summary import kept, odds_report, percent

routes = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 2), reference.rules), min_size=1, max_size=3)
terms = st.tuples(st.integers(0, 4), st.integers(0, 3), st.none() | st.integers(1, 4))


def arguments(route, terms):
    defenders, garrisons, rules = map(list, zip(*route, strict=True))
    held_back = dict(zip(["retreat_at", "reserve", "rounds"], terms, strict=True))
    return {"territories": defenders, "garrison": garrisons[:-1], "rules": rules, **held_back}


@given(st.integers(0, 20), routes, terms)
def test_both_solvers_match_recursion(attackers, route, terms):
    expected, how = list(reference.stages(attackers, route, *terms)), arguments(route, terms)
    result = risk.campaign(attackers, **how)
    assert result.stages["take"].tolist() == pytest.approx(
        [sum(each.values()) for each in expected], abs=0, rel=1e-12
    )
    assert result.survivors.to_dict() == pytest.approx(expected[-1])
    assert result.farthest == sum(map(bool, expected))
    for (_, wins), exact in zip(
        replace(plan_route(**how), uncompiled=99).advance(attackers), expected, strict=True
    ):
        assert {left: wins[left] for left in np.flatnonzero(wins)} == pytest.approx(exact, abs=0, rel=1e-12)


@given(st.integers(0, 20), routes, terms)
def test_the_report_says_what_campaign_finds(attackers, route, terms):
    how = arguments(route, terms)
    result, lines = risk.campaign(attackers, **how), odds_report(attackers, **how).splitlines()
    (said,) = (line.partition(": ")[2] for line in lines if line.startswith("Chance"))
    assert (said == "0%") == (result.win_probability == 0)
    if 0.001 < result.win_probability < 0.999:
        assert float(said[:-1]) == pytest.approx(100 * result.win_probability, abs=0.0501)


@pytest.mark.parametrize("terms", [(0, 0, None), (4, 2, None), (0, 5, 6), (3, 0, 9)], ids=str)
def test_the_armies_needed_are_the_fewest(terms):
    route = [(3, 2, risk.CLASSIC), (4, 0, risk.CAPITAL), (2, 0, risk.ZOMBIES)]
    chances = (sum(list(reference.stages(a, route, *terms))[-1].values()) for a in range(99))
    fewest = next(attackers for attackers, chance in enumerate(chances) if chance >= 0.6)
    assert risk.armies_needed(probability=0.6, **arguments(route, terms)) == fewest


def test_a_limit_on_rounds_can_put_a_chance_beyond_any_army():
    clean_roll = 2890 / 7776
    assert risk.campaign(risk.MAX_ARMIES, 2, rounds=1).win_probability == pytest.approx(clean_roll)
    assert risk.armies_needed(2, clean_roll - 1e-9, rounds=1) == 3
    with pytest.raises(ValueError, match="limit on rounds"):
        risk.armies_needed(2, 0.4, rounds=1)
    assert "No army has" in odds_report(5, 2, target=0.4, rounds=1)


def test_the_two_meanings_of_retreat():
    assert percent(risk.campaign(6, 3, retreat_at=3).win_probability) == "62.8%"
    assert percent(risk.campaign(6, 3, reserve=3).win_probability) == "47.0%"


def test_dice_agree_with_every_option_at_once():
    how = arguments([(4, 2, "capital"), (6, 0, "zombies")], (5, 3, 5))
    exact, trials = risk.campaign(14, **how), risk.simulate(14, trials=50_000, **how)
    assert trials.won.mean() == pytest.approx(exact.win_probability, abs=0.01)
    assert trials.attackers[trials.won].mean() == pytest.approx(exact.expected_survivors, abs=0.06)
    assert trials.rounds.max() == 10


@pytest.mark.parametrize("size", [150, 250], ids=["roll by roll", "compiled"])
def test_a_large_report_agrees_with_campaign(size):
    result, report = risk.campaign(size, [size - 20, 40]), odds_report(size, [size - 20, 40], target=0.9)
    for part in (
        percent(result.win_probability),
        kept(result),
        f"90%: {risk.armies_needed([size - 20, 40], 0.9)}",
    ):
        assert part in report


@pytest.mark.parametrize(
    ("attackers", "territories", "how", "chance"),
    [
        (2, [1, 1, 1], {}, "0%"),
        (5, 3, {"rules": risk.Rules(defender_bonus=5)}, "0%"),
        (50, 7, {"rounds": 3}, "0%"),
        (3, 1, {"reserve": 3}, "0%"),
        (2, [5000, 1, 1], {}, "0%"),
        (3, [5000, 1, 1], {}, "under 1e-300"),
    ],
)
def test_only_an_impossible_attack_reads_0(attackers, territories, how, chance):
    assert f": {chance}\n" in odds_report(attackers, territories, **how) + "\n"
    title = plots.stages(risk.campaign(attackers, territories, **how)).get_title()
    assert " ".join(title.split()).endswith(f" is {chance}")


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"rules": ["classic"]}, "one for each: 2 here, not 1"),
        ({"rules": ["classic", "castle"]}, "not 'castle'"),
        ({"rules": {"classic", "capital"}}, "rules must be one of"),
        ({"reserve": -1}, "reserve must be at least 0"),
        ({"rounds": 0}, "rounds must be at least 1"),
        ({"rounds": 101}, "the limit is 100"),
    ],
)
def test_bad_terms_are_refused(how, cause):
    with pytest.raises(ValueError, match=cause):
        risk.campaign(9, [1, 2], **how)


def test_the_command_takes_rules_by_territory_and_house_rules_apply_to_each():
    options = "--rules ordinary,capital --faces 4 --reserve 2 --rounds 4"
    printed = CliRunner().invoke(cli.app, ["risk", "9", "2", "3", *options.split()]).stdout
    route = [(2, 1, risk.Rules(faces=4)), (3, 0, risk.Rules(faces=4, defender_dice=3))]
    *_, last = reference.stages(9, route, 0, 2, 4)
    assert f"all 2 territories: {float(sum(last.values())):.1%}" in printed
    assert "Rules in territory 2: dice with 4 faces, at most 3 against 3" in printed


@pytest.mark.slow
def test_the_command_loads_no_slow_library_and_the_package_still_has_every_name():
    code = """
import sys
from gamesbook import cli, risk
cli.app("risk 20 3 4 5 --target 80%".split(), standalone_mode=False)
assert not {"pandas", "numba", "joblib", "scipy"} & set(sys.modules)
assert set(risk.__all__) <= set(dir(risk)) and not hasattr(risk, "nothing")
assert risk.battles.Battle is risk.Battle
from gamesbook.risk import *
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "91.9%" in done.stdout
