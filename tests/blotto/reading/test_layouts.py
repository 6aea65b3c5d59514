"""Entries as lines of text, single cells, columns and long tables. " / " is a line break."""

import pytest

from gamesbook import blotto

PLANS = [[2, 4, 6, 8], [0, 0, 9, 11], [1, 5, 5, 9]]
NAMES = ("Ann Lee", "R2D2", "Team 7")


def lines(shape, gap=", "):
    pairs = enumerate(zip(NAMES, PLANS, strict=True), start=1)
    return " / ".join(
        shape.format(i=i, name=name, plan=gap.join(map(str, plan))) for i, (name, plan) in pairs
    )


@pytest.mark.parametrize(
    ("shape", "gap"),
    [
        ("{name}: {plan}", ", "),
        ("{name}: {plan} = 20", "+"),
        ("{name}: {plan},0", ",0 "),
        ("{name} {plan}", ","),
        ("{name} [{plan}] {i}.5", " "),
        ("- {name} - {plan}", ", "),
        ("{i}. {name}, {plan}", ", "),
        ("{i}) {name}: {plan}", "-"),
        ("({plan}) - {name}", ","),
        ("[{plan}] {i}.25", ", "),
        ("{i}. {plan}", " "),
        ("{name} / {plan}", ","),
        ("[27/12/2026, 10:1{i}:02] {name}: here goes / {plan} good luck", ", "),
        ("12/27/26, 10:1{i} AM - {name}: mine is {plan} / 12/27/26, 10:1{i} AM - Cy: nice", " "),
        ("[10:1{i}] <{name}> try {plan}", "/"),
        ("{name} \u2014 Today at 9:1{i} PM / My plan: {plan}", " "),
        ("10:1{i}:02 From {name} to Everyone: / \t{plan}", ","),
        ("{name} <x{i}@example.com>: {plan}", ","),
        ("{name};{plan}", ","),
        ("{name} (6{i}.4%): {plan}", ","),
        ("Name: {name} / Plan: {plan}", ","),
        ('2026-03-0{i},x{i}@example.com,{name},"[{plan}]",I like 7 and 9', ", "),
    ],
)
def test_a_plan_on_a_line_or_in_a_cell(read, shape, gap):
    field = read(lines(shape, gap))
    assert (field.plans.tolist(), field.names) == (PLANS, NAMES if "{name}" in shape else None)


def test_a_number_goes_into_a_name_only_with_a_caution(read):
    with pytest.warns(blotto.FieldWarning, match="line 3, the first number was taken for part of the name"):
        field = read(lines("{name} {plan}", " "))
    assert (field.plans.tolist(), field.names) == (PLANS, NAMES)
    assert read("Team 1,2,8 / Team 2,3,7 / Team 3,1,9").names == ("Team 1", "Team 2", "Team 3")
    assert read("Area 51,2,8 / Route 66,3,7").names == ("Area 51", "Route 66")


def test_a_line_with_other_numbers_is_never_half_read(read):
    bad = {
        "Cy: 5,5,5,5 no wait 4,4,4,8": "more than one plan",
        "Di: 2, 4, x, 8": "2 numbers for 4",
        "Ed: 1, 1, 1, 7, 10": "5 numbers for 4",
        "Flo: -1, 5, 8, 8": "negative",
        "Gus: 1x, 2, 4, 6, 7": "another number",
    }
    with pytest.warns(blotto.FieldWarning, match="5 of 8|no plan was found there: line 9"):
        field = read(" / ".join([lines("{name}: {plan}"), *bad, "Hal: all 20 on the last"]))
    assert (field.plans.tolist(), field.illegal, len(field.cautions)) == (PLANS, 5, 1)
    assert all(cause in reason for cause, reason in zip(bad.values(), field.rejected.reason, strict=True))


def test_a_column_of_plans_under_a_header_with_an_example(read):
    text = 'Name,"Plan, such as 5,5,5,5",Why / ' + lines('{name},"{plan}",') + " / Cy,no idea, / Di,#REF!,"
    with pytest.warns(blotto.FieldWarning, match="2 of 5"):
        field = read(text)
    assert field.plans.tolist() == PLANS
    assert field.rejected.reason.tolist() == ["its plan is not a list of numbers", "its plan is #REF!"]


def test_plans_in_a_cell_and_in_columns_are_a_choice(read):
    text = "Name;Plan;W;L / Ann;2,4,6,8;2;0 / Bob;0,0,9,11;1;1 / Cy;1,5,5,9;0;2"
    with pytest.raises(blotto.FieldError, match=r"C:D, or in B alone\. Set columns"):
        read(text)
    assert read(text, columns="Plan").plans.tolist() == PLANS
    assert read(text, columns="C:D").rules.castles == 2
    assert read("Name;Plan / Ann;4,6 / Bob;5,5", columns="B").plans.tolist() == [[4, 6], [5, 5]]


@pytest.mark.parametrize("shape", ["{}: {}", '{},"{}"'])
@pytest.mark.parametrize(("label", "gap"), [("Castle {}: {}", ", "), ("C{}={}", " ")])
def test_a_plan_that_labels_its_castles(read, shape, label, gap):
    plans = [gap.join(label.format(c + 1, plan[c]) for c in (1, 0, 2, 3)) for plan in PLANS]
    field = read(" / ".join(map(shape.format, NAMES, plans)))
    assert (field.plans.tolist(), field.names) == (PLANS, NAMES)


def test_decimal_commas_between_spaces(read):
    field = read("2,5 3,5 4 / 0,0 0,5 9,5 / 5,0 5,0 0", step=0.5)
    assert field.plans.tolist() == [[2.5, 3.5, 4], [0, 0.5, 9.5], [5, 5, 0]]


COLUMNS = "{},Ann,Bob,Cy / {},2,0,1 / {},4,0,5 / {},6,9,5 / {},8,11,9"
LONG = [f"{name},{{{c}}},{n}" for name, plan in zip(NAMES, PLANS, strict=True) for c, n in enumerate(plan)]
PLACES = ("North", "South", "East", "West")


@pytest.mark.parametrize(
    "text",
    [
        COLUMNS.format("Name", *(f"Castle {c}" for c in range(1, 5))),
        "Office cup / " + COLUMNS.format("Castle", 1, 2, 3, 4) + " / Total,20,20,20 / Saved on the day",
        " / ".join(["Name,Castle,Soldiers", *LONG]).format(*PLACES),
        " / ".join(["Name,Castle,Soldiers", ",no.,men", *LONG, "Total,30,60"]).format(1, 2, 3, 4),
        " / ".join(["Name,Castle,Soldiers", *(row for row in LONG if not row.endswith(",0"))]).format(
            *PLACES
        ),
    ],
)
def test_a_layout_that_the_labels_settle(read, text):
    assert read(text).plans.tolist() == PLANS


@pytest.mark.parametrize(
    ("text", "layout"),
    [(COLUMNS.format("", *PLACES), "columns"), (" / ".join(LONG).format(1, 2, 3, 4), "long")],
)
def test_a_layout_that_only_the_totals_settle_is_shown(read, text, layout):
    with pytest.warns(blotto.FieldWarning, match="By its totals"):
        assert read(text).plans.tolist() == PLANS
    assert read(text, layout=layout).plans.tolist() == PLANS
    with pytest.raises(blotto.FieldError, match=f"set layout to {layout}"):
        read(text, columns="B:C")


def test_two_layouts_that_fit_are_a_choice(read):
    text = ",Ann,Bob / North,2,0 / South,4,0 / East,6,9 / West,8,11"
    with pytest.raises(blotto.FieldError, match="set layout to columns"):
        read(text)
    assert read(text, layout="columns").plans.tolist() == PLANS[:2]
    square = "1,2,7 / 7,1,2 / 2,7,1"
    with pytest.warns(blotto.FieldWarning, match="another layout too"):
        assert read(square).plans.tolist() == read(square, layout="rows").plans.tolist()


def test_a_long_table_with_points_and_a_slip(read):
    text = "Name,Castle,Points,Sent / A,2,1,8 / A,1,3,2 / B,1,3,5 / B,2,1,5 / C,1,3,4 / C,two,1,6"
    with pytest.warns(blotto.FieldWarning, match="row 6: row 7 names no castle"):
        field = read(text)
    assert (field.plans.tolist(), field.rules.values) == ([[2, 8], [5, 5]], (3, 1))
