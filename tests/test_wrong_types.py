"""Every argument of everything in the reference refuses a wrong type with ValueError, and takes every right one."""

import inspect
import os
import pickle
import traceback
from decimal import Decimal
from fractions import Fraction
from itertools import repeat
from pathlib import Path
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import numpy as np
import pandas as pd
import pytest
from released_interface import api_names, describe, find
from valid_calls import FILES, Idle, fields_of, valid_calls

import gamesbook
from gamesbook import blotto, equilibrium, halite, ladder, risk

PACKAGE = Path(gamesbook.__file__).parent
WRONG = {
    "text": "false",
    "nan": float("nan"),
    "fraction": 0.625,
    "flag": True,
    "none": None,
    "table": pd.DataFrame([[3, 4, 5]], columns=[1, 2, 3]),
    "dict": {1: 3, 2: 4},
    "set": {1, 2},
    "grid": np.ones((2, 3), int),
    "list": [object(), object()],
    "nans": [float("nan")] * 2,
    "blotto rules": blotto.Rules(),
    "risk rules": risk.Rules(),
    "object": object(),
}
MATRIX = {"table", "grid"}
RIGHT_FOR = {
    str: {"text"},
    Path: {"text"},
    os.PathLike: {"text"},
    float: {"fraction"},
    Fraction: {"fraction"},
    bool: {"flag"},
    NoneType: {"none"},
    pd.DataFrame: {"table"},
    np.ndarray: {"nans", *MATRIX},
    blotto.Rules: {"blotto rules"},
    risk.Rules: {"risk rules"},
}
ALSO_RIGHT = {  # by argument, or by name and argument, where the annotation does not show it
    "strategy": {"grid"},
    "blotto:BestResponse plans": {"grid"},
    "blotto:Field plans": {"grid"},
    "blotto:BestResponse boxes_left": {"nan"},
    "blotto:Record points": {"nan"},
    "blotto:Record score": {"nan"},
    "blotto:Rules.fault plan": {"grid", "list", "nans"},  # it answers with the fault
    "blotto:Rules.from_units units": {"fraction", *MATRIX},
    "blotto:Rules.to_units plans": {"fraction", *MATRIX},
    "blotto:neighbours plan": {"table"},
    "blotto:placings plans": {"grid"},
    "blotto:read_field columns": {"dict", "table"},  # its keys or labels name the columns
    "convergence:restart_curve starts": MATRIX,
    "equilibrium:Game.score other": {"grid"},
    "equilibrium:Mix plans": MATRIX,
    "equilibrium:dominated_strategies rows": MATRIX,
    "equilibrium:entering mix": {"grid"},
    "equilibrium:extreme_strategies rows": MATRIX,
    "equilibrium:fictitious_play rows": MATRIX,
    "equilibrium:other_equilibrium rows": MATRIX,
    "equilibrium:pure_bounds game": MATRIX,
    "equilibrium:regret_matching rows": MATRIX,
    "equilibrium:solve_matrix rows": MATRIX,
    "equilibrium.plots:army_values values": {"dict"},
    "risk:Campaign expected_survivors": {"nan"},
    "risk:house_rules faces": {"none"},
    "ladder:game cap": {"none"},
    "ladder:game swap": {"flag"},
    "ladder:outcome_chain iterations": {"set", "dict"},
    "ladder.bits:mask cells": {"set", "dict"},
    "equilibrium.plots:army_values enemy": {"fraction"},  # only a label
    "halite:Replay slowest": {"dict"},
    "halite:State.arrange halite": {"dict"},
}
EXEMPT = {
    "publishing.running:run": "tests/publishing",
    "publishing.site:build": "tests/publishing",
    "blotto.forecasts:Forecaster": "a protocol",
    "halite:Move": "Python's own enumeration",
    "halite:Bot.act": "abstract",
    "ladder.bits:count": "compiled into games",
    "ladder.bits:lowest": "compiled into games",
    "ladder.bits:replace": "compiled into games",
}
TOO_SLOW_TO_FINISH = {
    "halite.imitation:train",
    "halite.selfplay:teach",
    "halite.selfplay:train",
    "halite.selfplay:refine",
}


def public_names():
    """Return each function, class and method that takes arguments, less ``gamesbook.``."""
    names = []
    for name in [*api_names(Path(__file__).parents[1]), "gamesbook.stored:load", "gamesbook.stored:save"]:
        thing = find(name)
        if callable(thing) and not (inspect.isclass(thing) and issubclass(thing, Exception)):
            members = describe(thing).get("members", {})
            methods = [each for each, takes in members.items() if {a for a, *_ in takes or []} - {"self"}]
            names += [name, *(f"{name}.{method}" for method in methods)]
    return [short for name in names if (short := name.removeprefix("gamesbook.")) not in EXEMPT]


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    return valid_calls(tmp_path_factory.mktemp("examples"))


def valid_call(name, calls, instances):
    """Return a function of named arguments, its parameters, and arguments that suit it."""
    owner, _, method = name.partition(":")[2].partition(".")
    thing = find(f"gamesbook.{name.partition(':')[0]}:{owner}")
    assert name in calls or (thing in instances and not method), f"Add a call of {name} to valid_calls.py."
    arguments = calls[name] if name in calls else fields_of(instances[thing])
    if thing is halite.Bot:
        thing = getattr(Idle(), method) if method else Idle
    elif method:
        thing = getattr(instances[thing], method)
    parameters = inspect.signature(thing).parameters

    def call(**given):
        starred = any(each.kind is each.VAR_POSITIONAL for each in parameters.values())
        last = inspect.Parameter.VAR_POSITIONAL if starred else inspect.Parameter.POSITIONAL_ONLY
        in_order = [given.pop(key) for key, each in parameters.items() if each.kind <= last and key in given]
        return thing(*in_order, **given)

    named = {key: each for key, each in parameters.items() if each.kind is not each.VAR_KEYWORD}
    return call, named, arguments


def right_for(hint):
    """Return those of the WRONG values whose type an annotation allows."""
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return set() if bytes in parts else set().union(*map(right_for, parts))  # ArrayLike allows too much
    if origin is Annotated:
        return right_for(parts[0]) - {"nans", *MATRIX}  # it asks for certain columns, or a shape
    return RIGHT_FOR.get(origin, set())


def outcome(call, arguments):
    """Return "answered", "refused" for a ValueError that the package worded, or else the error."""
    try:
        call(**arguments)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        ours = Path(place.filename).is_relative_to(PACKAGE) and place.line.startswith("raise")
        return "refused" if isinstance(error, ValueError) and ours else f"raised {error!r:.80}"
    return "answered"


def faults_of(name, calls, instances):
    call, parameters, valid = valid_call(name, calls, instances)
    if name not in TOO_SLOW_TO_FINISH:
        call(**valid)
    for argument in [key for key in parameters | valid if key[0] != "_"]:
        parameter = parameters.get(argument)
        right = right_for(parameter.annotation if parameter else Any)
        right = right | ALSO_RIGHT.get(argument, set()) | ALSO_RIGHT.get(f"{name} {argument}", set())
        if parameter and (parameter.default is None or parameter.default is False):
            right = right | {"none"}
        for label, value in WRONG.items():
            if label in right and (
                label in ("none", "flag") or "plots" in name or name in TOO_SLOW_TO_FINISH
            ):
                continue  # it would only take time
            result = outcome(call, valid | {argument: value})
            if result != "refused" and not (result == "answered" and label in right):
                yield f"{argument}={label}: {result}"


@pytest.mark.parametrize("name", public_names())
def test_a_wrong_type_is_refused(name, examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # text is a path to write to
    assert list(faults_of(name, *examples)) == []


@pytest.mark.parametrize("name", public_names())
def test_a_name_can_be_sent_to_a_worker(name):
    thing = find(f"gamesbook.{name}")
    assert pickle.loads(pickle.dumps(thing)) is thing


FIELD = blotto.Field([[2, 3, 5], [0, 4, 6], [1, 1, 8]], blotto.Rules([1, 2, 3], 10))
TABLE = blotto.standings(FIELD)
COINS, HALVES = [[1, -1], [-1, 1]], [Fraction(1, 2)] * 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: risk.campaign(20, pd.DataFrame([[3, 4, 5]])), r"\[3, 4, 5\], not a table. Give one row"),
        (lambda: blotto.place(float("nan"), TABLE), "score must be a number, not nan"),
        (lambda: blotto.search("x.csv"), "field must be a blotto.Field, not 'x.csv'"),
        (lambda: blotto.all_plans(risk.CLASSIC), "rules must be a blotto.Rules, not the risk.Rules"),
        (lambda: blotto.local_optima(TABLE[["plan"]]), r"from blotto.search, .* with the columns \['plan'\]"),
        (lambda: blotto.read_field("x.csv", strict="false"), "strict must be True or False, not 'false'"),
        (lambda: blotto.forecasts.mix([FIELD] * 2, {1: 0.9, 2: 0.1}), "shares must be a list"),
        (lambda: blotto.forecasts.mix([FIELD] * 2, repeat(1)), "shares must be a list"),
        (lambda: blotto.forecasts.Blend([blotto.forecasts.Pooled]), "forecasters must be a list"),
        (lambda: equilibrium.check_matrix(COINS, 0, dict(enumerate(HALVES)), HALVES), "row must be a list"),
        (lambda: equilibrium.check_blotto(equilibrium.Game(1, 1, [1]), 0, {1: 1}, {1: 1}), "not a legal one"),
    ],
)
def test_a_message_names_the_argument_and_what_it_must_be(call, message):
    with pytest.raises(ValueError, match=message):
        call()


LISTS = [tuple, np.array, pd.Series, iter, lambda items: dict(enumerate(items)).values()]


@pytest.mark.parametrize(
    ("call", "usual", "forms"),
    [
        (lambda x: risk.campaign(20, x).win_probability, [3, 4, 5], [*LISTS, lambda _: range(3, 6)]),
        (lambda x: blotto.forecasts.mix([FIELD, FIELD.subset([0])], x).weights.tolist(), [1, 3], LISTS),
        (lambda x: blotto.placings(x, FIELD, 2).to_dict(), [(2, 3, 5)], [*LISTS, set]),
        (
            lambda x: halite.State.arrange(x).units.tolist(),
            [(0, 1, 2)],
            [*LISTS, set, lambda _: [["0", "1", "2"]]],
        ),
        (lambda x: halite.play([Idle()], names=x, episode_steps=2).names, ["A"], [*LISTS, dict.fromkeys]),
        (ladder.bits.mask, [0, 2], [*LISTS, set]),
        (blotto.neighbours, [2, 0, 1], [tuple, np.array, pd.Series, lambda plan: pd.DataFrame([plan])]),
        (lambda x: blotto.place(x, TABLE), 0.25, [np.float32, np.array, Fraction, Decimal]),
        (
            lambda x: blotto.place(0.25, x),
            TABLE,
            [pd.DataFrame.to_records, lambda table: {"score": table["score"].to_numpy()}],
        ),
        (lambda x: blotto.search(FIELD, x).to_dict(), 3, [float, np.uint8, Fraction, Decimal]),
        (lambda x: blotto.search(FIELD, 3, n_jobs=x).to_dict(), 2, [float, np.int64, str]),
        (equilibrium.Game(2, 2, [1, 1]).matrix, True, [int, np.bool_]),
        (equilibrium.Game(2, 2, [1, 1]).matrix, False, [int, np.bool_, lambda _: None]),
        (lambda x: halite.imitation.Policy(x).card, str(FILES / "model"), [Path]),
    ],
)
def test_every_form_of_a_right_value_gives_the_same_answer(call, usual, forms):
    assert [call(form(usual)) for form in forms] == [call(usual)] * len(forms)


def test_a_stand_in_needs_only_the_attributes_that_are_used():
    stand_in = SimpleNamespace(stages=risk.campaign(5, [1, 2]).stages, win_probability=0.5)
    assert "50" in find("gamesbook.risk.plots:stages")(stand_in).get_title()


def test_a_warning_points_at_the_caller(tmp_path):
    (file := tmp_path / "field.csv").write_bytes("name,a,b\nZo\xeb,1,2\nAl,2,1\n".encode("cp1252"))
    with pytest.warns(blotto.FieldWarning, match="not Unicode") as reading:
        blotto.read_field(file)
    with pytest.warns(blotto.FieldWarning, match="Set aside") as building:
        blotto.Field([[2, 3, 5], [9, 9, 9]], FIELD.rules)
    assert [warning.filename for warning in (*reading, *building)] == [__file__] * 2
