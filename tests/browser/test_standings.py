"""The table of own/tournament, against the package's own matches."""

import pytest
from bs4 import BeautifulSoup

from gamesbook import blotto
from gamesbook.chapters.widgets import standings

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]
NAMES = ["<img src=x>", "Zoë", "$x$", "Twin", "Twin", ""]


def tournament(entries, **options):
    rules = blotto.Rules([3, 5.5, 8, 9, 13], 14, **options)
    names = NAMES + [f"Team {number}." for number in range(entries - len(NAMES))]
    field = blotto.Field(blotto.random_plans(rules, entries), rules, names=names)
    return field, blotto.standings(field)


def duel(mine, theirs, rules):
    return blotto.score(mine, blotto.Field([theirs], rules))


@pytest.mark.parametrize(
    ("options", "hide_plans"),
    [({}, False), ({}, True), ({"ties": "nobody"}, False), ({"scoring": blotto.Race()}, False)],
)
def test_an_entrants_matches_are_those_that_python_plays(page, options, hide_plans):
    field, table = tournament(21, **options)
    page.set_content(standings.standings_table(field, table, hide_plans).html)
    labels = page.locator(".standings button").all_text_contents()
    assert {"<img src=x>", "Twin (row 4)", "Twin (row 5)", "Row 6"} < set(labels)
    plans = dict(zip(labels, table.plan, strict=True))
    for name in labels[::10]:
        page.locator(".standings > tbody > tr > td > button").nth(labels.index(name)).press("Enter")
        records = {other: duel(plans[name], plans[other], field.rules) for other in labels if other != name}
        text = page.locator(".matches p").all_text_contents()
        for verb, margin in (("Beat", 1), ("Tied with", 0), ("Lost to", -1)):
            rivals = [other for other in records if records[other].margin == margin]
            assert (f"{verb} {len(rivals)}: {', '.join(rivals)}" in text) == bool(rivals)
    assert page.locator("[name=rival]").count() == (not hide_plans)
    if not hide_plans:
        page.select_option("[name=rival]", label=labels[3])
        cells = page.locator(".matches table td").all_text_contents()
        assert [tuple(map(int, cells[side::4])) for side in (2, 3)] == [plans[name], plans[labels[3]]]
        ours, theirs = records[labels[3]].points, duel(plans[labels[3]], plans[name], field.rules).points
        assert (f"{ours:g} point{'s' * int(ours != 1)} to {theirs:g}." in page.text_content(".matches")) == (
            "scoring" not in options
        )


def test_the_search_box_finds_anyone_among_thousands(page):
    field, table = tournament(3000)
    page.set_content(standings.standings_table(field, table).html)
    shown = page.locator(".standings > tbody > tr:not([hidden], .matches)")
    assert shown.count() == 25
    page.press("[name=more]", "Enter")
    assert shown.count() == 100
    for typed, name in (("ZOE", "Zoë"), ("team 2993", "Team 2993.")):
        page.fill("[name=find]", typed)
        (entry,) = table[table.name == name].itertuples()
        expected = [entry.place, name, f"{entry.margin:.1%}", entry.wins, entry.ties, entry.losses]
        assert shown.locator("td").all_text_contents() == list(map(str, expected))
        assert f"Beat {entry.wins:,}: " in page.text_content(".matches")
    page.fill("[name=find]", "nobody")
    assert (shown.count(), page.locator(".matches").count()) == (0, 0)


def test_the_grid_holds_every_match():
    field, table = tournament(9)
    rows = BeautifulSoup(standings.head_to_head(field, table).html, "html.parser").select("tr")[1:]
    marks = {1: "+", 0: "=", -1: "\N{MINUS SIGN}"}
    for own, (row, plan) in enumerate(zip(rows, table.plan, strict=True)):
        expected = [marks[duel(plan, other, field.rules).margin] for other in table.plan]
        assert [cell.text for cell in row.select("td")] == [*expected[:own], "", *expected[own + 1 :]]
