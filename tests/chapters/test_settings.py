"""Converting parameters, as papermill, the command line or a Jupyter user gives them."""

import json
from dataclasses import FrozenInstanceError, asdict, fields, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from papermill.cli import _resolve_type as as_papermill_reads

from gamesbook import ladder, risk
from gamesbook.chapters.parameters import items, numbers
from gamesbook.chapters.settings import settings_class
from gamesbook.publishing.contents import all_chapters

PARTS = list(dict.fromkeys(chapter.group for chapter in all_chapters()))
seeded = settings(max_examples=200, deadline=None, derandomize=True)


@pytest.mark.parametrize("part", PARTS)
def test_settings_are_frozen_and_have_only_the_chapters_parameters(part):
    defaults = settings_class(part)()
    assert {field.name for field in fields(defaults)} == {
        p.name for each in all_chapters() if each.group == part for p in each.parameters
    }
    with pytest.raises(FrozenInstanceError):
        defaults.seed = 1


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize(
    "spell", [str, lambda value: as_papermill_reads(str(value).replace("False", "false"))]
)
def test_every_default_can_be_typed(part, spell):
    defaults = settings_class(part)()
    typed = replace(defaults, **{name: spell(value) for name, value in asdict(defaults).items()})
    assert repr(typed) == repr(defaults)


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("wrong", [object(), b"1", {1, 2}, [[1]], pd.DataFrame([[3, 4]]), float("nan"), ""])
def test_every_parameter_refuses_a_wrong_type_by_name(part, wrong):
    for field in fields(settings_class(part)):
        with pytest.raises(ValueError, match=field.name):
            settings_class(part)(**{field.name: wrong})


@pytest.mark.parametrize(
    ("part", "name", "value", "expected"),
    [
        ("blotto", "strict", "true", True),
        ("blotto", "strict", np.True_, True),
        ("blotto", "starts", "1,000", 1000),
        ("blotto", "starts", np.int32(500), 500),
        ("blotto", "field", "2", 2),
        ("blotto", "field", Path("a, b.csv"), "a, b.csv"),
        ("blotto", "values", range(1, 4), [1, 2, 3]),
        ("blotto", "values", "1/4; .5 2e1", [0.25, 0.5, 20]),
        ("blotto", "plan", np.array([1.0, 2.5]), [1, 2.5]),
        ("blotto", "columns", "North side,South", "North side,South"),
        ("blotto", "columns", ("A, b", 3), ["A, b", 3]),
        ("blotto", "rounds", "[1, 'my round; (2).csv']", [1, "my round; (2).csv"]),
        ("blotto", "rounds", (1, Path("a, b.csv")), [1, "a, b.csv"]),
        ("blotto", "rounds", 2, [2]),
        ("blotto", "time_limit", None, None),
        ("equilibrium", "plan", "3 2 1", [3, 2, 1]),
        ("equilibrium", "rounds", "500", 500),
        ("risk", "defenders", "3,4,5", [3, 4, 5]),
        ("risk", "defenders", "[2,500]", [2, 500]),
        ("risk", "defenders", pd.Series([3, 4]), [3, 4]),
        ("risk", "defenders", 7, [7]),
        ("risk", "garrison", "2", 2),
        ("risk", "garrison", (1, 3), [1, 3]),
        ("risk", "target", "90%", 0.9),
        ("ladder", "sequential", "false", False),
        ("ladder", "sequential", 1, True),
        ("ladder", "exploration", np.sqrt(2), 2**0.5),
        ("ladder", "options", "size:4, swap = TRUE", {"size": 4, "swap": True}),
        ("ladder", "max_iterations", None, None),
        ("halite", "step", "12", 12),
        ("halite", "replay", Path("game.json"), "game.json"),
    ],
)
def test_a_value_becomes_plain_and_then_stays_as_it_is(part, name, value, expected):
    converted = settings_class(part)(**{name: value})
    assert json.dumps(getattr(converted, name)) == json.dumps(expected)
    assert replace(converted) == converted


def test_a_notebook_takes_a_game_or_rules_of_ones_own():
    game, rules = ladder.game("hex"), risk.Rules(faces=8)
    assert settings_class("ladder")(game=game).load_game() is game
    assert settings_class("risk")(rules=rules, ties="attacker").load_rules() == replace(
        rules, ties="attacker"
    )


@seeded
@given(
    st.lists(st.integers(-(10**9), 10**9) | st.integers(-(10**6), 10**6).map(lambda n: n / 1000), min_size=1),
    st.sampled_from([",", ", ", " , ", ";", "; ", " ", "  ", "\t"]),
    st.sampled_from(["{}", " {} ", "[{}]", "[ {} ]", "({})"]),
)
def test_numbers_read_back_however_they_are_listed(listed, separator, form):
    typed = form.format(separator.join(map(str, listed)))
    for value in (typed, as_papermill_reads(typed), listed, tuple(listed), np.array(listed)):
        assert numbers("values", value) == listed


@seeded
@given(
    st.lists(st.builds("{}{}.csv".format, st.sampled_from("a1(é"), st.text("a1 ;()'-")), min_size=1),
    st.sampled_from([",", ", "]),
    st.sampled_from(["{}", "'{}'", '"{}"']),
    st.sampled_from(["{}", "[{}]"]),
)
def test_file_names_read_back_however_they_are_listed(names, separator, quoted, form):
    assert items(form.format(separator.join(map(quoted.format, names))), files=True) == names


@seeded
@given(st.text("0123456789-./e,; []()'\"x"))
def test_any_text_gives_numbers_or_a_message(typed):
    try:
        found = numbers("values", typed)
    except ValueError as error:
        found = str(error)
    assert (
        found == f"values must be a list of numbers, such as 1,2,3, not {typed!r}."
        or np.isfinite(np.array(found, float)).all()
    )
