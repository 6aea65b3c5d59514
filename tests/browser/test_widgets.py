"""The tools in the page, against the package's own results."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from bs4 import BeautifulSoup

from gamesbook import blotto, equilibrium, halite
from gamesbook._core.resources import ROOT
from gamesbook.chapters.page import count, listed, percent
from gamesbook.chapters.widgets.blotto import plan_scorer
from gamesbook.chapters.widgets.equilibrium import opponent
from gamesbook.halite import viewer
from gamesbook.publishing.contents import select

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]


@pytest.fixture(autouse=True)
def _blank(page):
    """Start in a new window, since `set_content` keeps the variables of the last one."""
    page.goto("about:blank")


def answer(page):
    return " ".join(page.get_by_role("status").inner_text().split())


def standing(plan, field, table):
    """Return the record, place and number of entries: from the standings if they have the plan."""
    for entry in table.itertuples() if field.weights is None else []:
        if entry.plan == pytest.approx(plan):
            return entry, entry.place, len(field)
    record = blotto.score(plan, field)
    return record, blotto.place(record.score, table), len(field) + 1


def assert_scores(page, plan, field, table):
    page.fill("[name=plan]", listed(plan))
    text, (record, place, entries) = answer(page), standing(plan, field, table)
    assert f"A {field.rules.measure} of {record.score:z.1%}: place {place:,} of {entries:,}." in text
    wins, ties, losses = (round(each) for each in (record.wins, record.ties, record.losses))
    assert f"{count(wins, 'win')}, {count(ties, 'tie')} and {count(losses, 'loss', 'losses')}" in text
    spare = sum(plan) <= field.rules.soldiers - 1 + 1e-9
    gifts = [tuple(plan + unit) for unit in np.eye(len(plan), dtype=int)] if spare else []
    best = max([plan, *gifts, *blotto.neighbours(plan)], key=lambda each: blotto.score(each, field).score)
    assert ("No change of one soldier" in text) == (best is plan)
    if best is not plan:
        assert f"for {standing(best, field, table)[0].score:z.1%}." in text
        page.press("[name=improve]", "Enter")
        assert [float(word) for word in page.input_value("[name=plan]").split(",")] == pytest.approx(best)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"ranking": "wins", "step": 0.5},
        {"ranking": "points"},
        {"ranking": "points", "ties": "nobody"},
        {"scoring": blotto.RunBonus()},
        {"scoring": blotto.Race(), "ranking": "points"},
    ],
)
def test_the_scorer_agrees_with_python_under_any_rules(page, options):
    rules = blotto.Rules([3, 5.5, 8, 9, 13], 14, **options)
    weights = np.arange(80) % 3 + 1 if options.get("ranking") == "wins" else None
    field = blotto.Field(blotto.random_plans(rules, 80), rules, weights=weights)
    table, plans = blotto.standings(field), blotto.random_plans(rules, 4, seed=1).tolist()
    page.set_content(plan_scorer(field, table, plans[0]).html)
    for plan in [*plans, [0, 1, 2, 3, 4], blotto.climb(plans[0], field).plan]:
        assert_scores(page, tuple(plan), field, table)


def test_the_button_climbs_as_python_does_in_the_riddlers_field(page, round_1):
    start = (14, 20, 9, 11, 16, 7, 7, 0, 14, 2)
    page.set_content(plan_scorer(round_1, blotto.standings(round_1), start).html)
    page.focus("[name=plan]")
    page.keyboard.press("Tab")
    for plan in blotto.climb(start, round_1).path.plan:
        assert page.input_value("[name=plan]") == listed(plan)
        page.keyboard.press("Space")
    assert "No change of one soldier" in answer(page)
    for typed, message in (
        ("1, 2", "Give 10 numbers, not 2."),
        ("11 " * 10, "That is 10 soldiers too many."),
        ("1.5", '"1.5" is not a whole number, zero or more.'),
        ("-1", '"-1" is not a whole number, zero or more.'),
        ("<b>x</b>", '"<b>x</b>" is not a whole number, zero or more.'),
    ):
        page.fill("[name=plan]", typed)
        assert (answer(page), page.get_attribute("[name=plan]", "aria-invalid")) == (message, "true")


def test_the_scorer_gives_an_entry_its_line_of_the_standings_however_it_is_pasted(page, round_1):
    table = blotto.standings(round_1)
    page.set_content(plan_scorer(round_1, table, [10] * 10).html)
    for entry in table.iloc[[0, 1, 700, -1]].itertuples():
        plan = entry.plan
        for typed in (f"{listed(plan)}.", f"{plan},", str(list(plan)), "-".join(map(str, plan))):
            page.fill("[name=plan]", typed)
            assert answer(page).startswith(
                f"A margin of {entry.margin:.1%}: place {entry.place:,} of 1,387. "
            )
        assert f"{count(entry.wins, 'win')}, {count(entry.ties, 'tie')} and {entry.losses:,} loss" in answer(
            page
        )
    page.set_content(plan_scorer(round_1, table, table.plan.iloc[0], recognise=False).html)
    assert "68.3%: place 2 of 1,388" in answer(page)


def test_scripts_tables_and_sentences_round_alike(page):
    fractions = [net / matches for matches in (16, 80, 400, 2000, 3000) for net in range(-matches, matches)]
    script = (ROOT / "src/gamesbook/chapters/widgets/common.js").read_text(encoding="utf-8")
    rounded = page.evaluate(f"(shares) => {{ {script}; return shares.map(percent); }}", fractions)
    assert (
        rounded
        == list(map(percent, fractions))
        == [f"{each:.1%}".replace("-0.0", "0.0") for each in fractions]
    )


def test_what_is_too_large_for_a_page_gets_a_sentence():
    rules = blotto.Rules(range(1, 201), 1000)
    field = blotto.Field(blotto.random_plans(rules, 300), rules)
    assert "too large" in plan_scorer(field, blotto.standings(field), field.plans[0]).html
    assert "too large" in opponent(equilibrium.solve_blotto(12, 12, [1] * 4)).html


def play(page, plan):
    """Play a round by keyboard, and return the opponent's plan."""
    page.fill("[name=plan]", "-".join(map(str, plan)))
    page.press("[name=plan]", "Enter")
    return tuple(map(int, answer(page).split("meets ")[1].split(":")[0].split("-")))


@pytest.mark.parametrize(("values", "payoff"), [([1, 1, 1], "sign"), ([0.5, 1, 2], "margin")])
def test_the_watcher_counters_and_exploitability_is_the_exact_fraction(page, values, payoff):
    solution = equilibrium.solve_blotto(6, 6, values, payoff)
    game, history, total = solution.game, [], Fraction()
    page.set_content(opponent(solution).html)
    page.select_option("[name=opponent]", "watcher")
    for index in np.random.default_rng(0).integers(28, size=10):
        theirs = play(page, mine := game.allocations()[index])
        if history:
            assert game.score(history, theirs) == equilibrium.best_counter(history, game).worst_case
        history.append(mine)
        total += game.score(mine, theirs)
        assert f"your total is {total}." in answer(page)
        assert f"exploitability of {equilibrium.exploitability(history, game)}," in answer(page)


def test_the_opponent_takes_a_plan_as_the_chapters_tables_print_it(page):
    (chapter,) = select("equilibrium/cycle")
    outputs = [output.get("data", {}) for cell in chapter.read().cells for output in cell.get("outputs", [])]
    soup = BeautifulSoup("".join(data.get("text/html", "") for data in outputs), "html.parser")
    printed = [soup.select_one(f"td[data-label={column}]").text for column in ("strategy", "counter")]
    page.set_content(opponent(equilibrium.solve_blotto(6, 6, [1, 1, 1])).html)
    for plan in printed:
        page.fill("[name=plan]", f"{plan}\t")
        page.press("[name=plan]", "Enter")
        assert answer(page).startswith(f"Your {'-'.join(filter(str.isdigit, plan))} meets")


def test_the_equilibrium_opponent_draws_from_the_solution(page):
    solution = equilibrium.solve_blotto(6, 6, [1, 1, 1])
    rounds = int(np.lcm.reduce([chance.denominator for chance in solution.column.values()]))
    page.set_content(opponent(solution).html)
    page.evaluate(f"() => {{ let draws = 0; Math.random = () => (draws++ % {rounds} + 0.5) / {rounds}; }}")
    drawn = Counter(play(page, (2, 2, 2)) for _ in range(rounds))
    assert {plan: Fraction(times, rounds) for plan, times in drawn.items()} == dict(solution.column)
    page.press("[name=again]", "Enter")
    for plan in solution.game.shuffled((4, 2, 0)):
        play(page, plan)
    assert answer(page).endswith("exploitability of 0. That is an equilibrium.")
    page.fill("[name=plan]", "4 4 4")
    page.press("[name=plan]", "Enter")
    assert answer(page) == "Give 3 numbers, adding up to 6."


def test_the_halite_board_is_square_when_drawn_and_leaves_no_gap_in_an_untrusted_notebook(page):
    html = viewer.player(halite.play([halite.random_agent()], episode_steps=3))._repr_html_()
    page.set_content(html)
    page.wait_for_selector("canvas")
    box = page.locator("canvas").bounding_box()
    assert box["height"] == pytest.approx(box["width"], abs=1)

    untrusted = BeautifulSoup(html, "html.parser")  # as JupyterLab cleans it
    for tag in untrusted.select("script, style"):
        tag.decompose()
    del untrusted.canvas["hidden"]
    page.set_content(str(untrusted))
    assert page.locator("canvas").evaluate("(canvas) => canvas.offsetHeight") == 0
