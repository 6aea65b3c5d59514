import pickle

import numpy as np
import pandas as pd
import pytest

from gamesbook import blotto
from gamesbook.blotto.field import name_key

RULES = blotto.Rules([1, 2, 3], 10)


@pytest.mark.parametrize(
    "wrap", [list, iter, np.array, pd.DataFrame, lambda rows: np.array(rows, dtype=float)]
)
def test_any_array_like_gives_the_same_field(wrap):
    field = blotto.Field(wrap([[1, 2, 7], [0, 0, 3]]), RULES)
    assert field.plans.tolist() == [[1, 2, 7], [0, 0, 3]]
    assert field.plans.dtype == np.int64
    assert field.rejected.empty


@pytest.mark.parametrize("wrap", [list, np.array])
def test_illegal_rows_are_set_aside_with_their_numbers(wrap):
    rows = [[9, 9, 9], [1, 2, 7], [-1, 4, 7], [0.5, 0, 0], [np.nan, 1, 1], [np.inf, 1, 1], [0, 0, 0]]
    with pytest.warns(blotto.FieldWarning, match="5 of 7"):
        field = blotto.Field(wrap(rows), RULES, names=list("abcdefg"))
    assert field.names == ("b", "g")
    assert field.rows.tolist() == [2, 7]
    assert field.rejected.row.tolist() == [1, 3, 4, 5, 6]
    assert field.rejected.name.tolist() == list("acdef")


def test_a_total_cannot_overflow_into_legality():
    with pytest.warns(blotto.FieldWarning):
        field = blotto.Field(np.array([[2**63 - 1, 2**63 - 1, 3], [1, 1, 1]]), RULES)
    assert len(field) == 1


def test_only_illegal_entries_count_as_illegal():
    plans = [[1, 2, 7], [9, 9, 9], [9, 9, 9], [0, 0, 3]]
    with pytest.warns(blotto.FieldWarning, match="2 of 4 rows, which play no matches"):
        field = blotto.Field(plans, RULES, strays={3: "it is a total"}, dropped={4: "it came late"})
    assert (field.illegal, field.rejected.row.tolist()) == (1, [2, 3, 4])
    assert len(blotto.Field(plans[::3], RULES, dropped={2: "it came late"}, strict=True)) == 1


def test_cautions_are_notes_too():
    field = blotto.Field([[1, 2, 7]], RULES, notes=["A.", "B."], cautions=["B.", "C."])
    assert (field.notes, field.cautions) == (("A.", "B.", "C."), ("B.", "C."))


def test_case_unicode_form_and_spacing_make_no_new_name():
    assert len(set(map(name_key, ["Zoë Lee", "ZOE\u0308  LEE ", "\uff3aoë\xa0Lee"]))) == 1
    assert name_key("Zoe Lee") != name_key("Zoë Lee")


def test_strict_raises():
    with pytest.raises(blotto.FieldError, match="row 2: it has 2 numbers"):
        blotto.Field([[1, 2, 7], [5, 5]], RULES, strict=True)


@pytest.mark.parametrize(
    ("plans", "cause"),
    [
        ([], "at least one"),
        ([1, 2, 7], "one row"),
        ([{0: 1, 1: 2, 2: 7}], "one row"),
        ("office.csv", "read_field"),
        ([[5, 5]], "No entry is legal"),
        (np.zeros((blotto.MAX_ENTRIES + 1, 3), int), "limit is 250,000"),
    ],
)
def test_what_is_no_field_is_refused(plans, cause):
    with pytest.raises(ValueError, match=cause):
        blotto.Field(plans, RULES)


def test_a_field_is_its_own_frozen_copy():
    plans = np.array([[1, 2, 7]])
    field = blotto.Field(plans, RULES)
    plans[0, 0] = 0
    assert pickle.loads(pickle.dumps(field)).plans.tolist() == [[1, 2, 7]]
    with pytest.raises(ValueError, match="read-only"):
        field.plans[0, 0] = 0


def test_subset_keeps_names_and_rows():
    field = blotto.Field([[1, 2, 7], [0, 0, 3], [5, 5, 0]], RULES, names=list("abc")).subset(
        [True, False, True]
    )
    assert (field.names, field.rows.tolist()) == (("a", "c"), [1, 3])
