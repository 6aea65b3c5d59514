"""The Risk calculator, against the package."""

import random
from urllib.parse import urlencode

import pytest

from gamesbook import risk
from gamesbook.chapters.widgets.risk import calculator, odds_calculator
from gamesbook.risk.routes import plan_route
from gamesbook.risk.summary import kept, percent

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]
SHOWN = """() => [
    [...document.querySelectorAll("[role=status] p, .risk-advice")].map((each) => each.textContent).join(" "),
    [...document.querySelectorAll("tbody tr")].map((row) => [...row.cells].map((cell) => cell.textContent)),
]"""
GO_TO = f"""async (address) => {{
    location.hash = address;
    await new Promise((changed) => addEventListener("hashchange", changed, {{ once: true }}));
    return ({SHOWN})();
}}"""


@pytest.fixture
def saved(page, tmp_path):
    """Open the tool as a file."""
    tool = calculator(20, plan_route([3, 4, 5], 1, "classic", 0, 0, None), 0.8, in_address=True)
    (path := tmp_path / "attack.html").write_text(f'<meta charset="utf-8">{tool.html}', encoding="utf-8")
    page.goto(path.as_uri())
    return path


def answer(page):
    return page.evaluate(SHOWN)[0]


def assert_agrees(shown, attackers, defenders, target, **how):
    text, rows = shown
    result, route = risk.campaign(attackers, defenders, **how), plan_route(defenders, **how)
    taken = [percent(chance, stage <= result.farthest) for stage, chance in result.stages["take"].items()]
    assert f" is {taken[-1]}." in text
    assert result.win_probability < 1e-300 or f": {kept(result)}." in text
    try:
        assert f"you need {risk.armies_needed(defenders, target, **how) + 1:,} armies" in text
    except ValueError:
        assert "No army of up to" in text
    safe = sum(result.stages["take"] >= target)
    assert (f"as far as territory {safe}," in text) == (0 < safe < len(defenders))
    behind = [1, *(each.garrison for each in route.territories)]
    for row, chance, mean, territory, stays in zip(
        rows, taken, result.stages.survivors, route.territories, behind, strict=False
    ):
        assert row[1] == chance.replace("over ", ">")
        assert row[2] == ("-" if chance in ("0%", "under 1e-300") else f"{mean:.1f}")
        assert row[3] == f"{risk.armies_needed(territory.defenders, 0.5, rules=territory.rules) + stays:,}"
    assert len(rows) == len(defenders)


def test_random_situations_in_the_address_agree_with_the_package(page, saved):
    rng = random.Random(0)
    for size in [4, 12, 40] * 20 + [300]:
        defenders = [rng.randint(1, size) for _ in range(rng.randint(1, 3))]
        attackers, target = rng.randint(0, 2 * sum(defenders) + 4), rng.choice([5, 50, 80, 99.5])
        garrison = [rng.randint(0, 3) for _ in defenders[1:]]
        kinds = rng.choices(["ordinary", "capital", "zombies"], k=len(defenders))
        stop, reserve, rounds = (rng.choice([0, 0, rng.randint(1, most)]) for most in (5, 5, 12))
        lists = {"defenders": defenders, "kind": kinds, "garrison": garrison}
        given = {
            "armies": attackers + 1,
            "target": target,
            "stop": stop,
            "reserve": reserve,
            "rounds": rounds or "",
        }
        address = urlencode(given | {name: ",".join(map(str, each)) for name, each in lists.items()})
        how = {
            "garrison": garrison,
            "rules": kinds,
            "retreat_at": stop,
            "reserve": reserve,
            "rounds": rounds or None,
        }
        assert_agrees(page.evaluate(GO_TO, address), attackers, defenders, target / 100, **how)


def test_a_player_enters_an_attack_shares_it_and_saves_the_page(page, saved):
    page.get_by_label("Your armies").fill("7")
    assert "leaves 6 attackers" in page.locator(".risk-armies").inner_text()
    for _ in range(2):
        page.get_by_label("Remove territory 2").click()
    page.get_by_role("button", name="Retreat").click()
    page.get_by_label("Stop at").fill("3")
    assert "taking it is 62.8%. That is if you stop at 3 attackers (4 armies) or fewer." in answer(page)
    page.get_by_label("Stop at").fill("")
    page.get_by_label("out of the dice").fill("3")
    assert "taking it is 47.0%" in answer(page)
    assert answer(page).endswith(
        "it needs 4 armies against 2, 3 armies against 1."
    )  # 3 v 2 and 2 v 1, but not 2 v 2 or 1 v 1

    page.get_by_role("button", name="Add").click()
    page.keyboard.type("2")
    page.get_by_label("Kind of territory 2").select_option("zombies")
    how = {"garrison": 1, "rules": ["classic", "zombies"], "retreat_at": 0, "reserve": 3, "rounds": None}
    assert_agrees(shown := page.evaluate(SHOWN), 6, [3, 2], 0.8, **how)

    address = page.evaluate("location.hash")
    assert address == "#armies=7&defenders=3,2&kind=ordinary,zombies&garrison=1&target=80&reserve=3"
    (copy := saved.with_name("copy.html")).write_text(
        page.content(), encoding="utf-8"
    )  # as a browser saves it
    page.goto(copy.as_uri() + address)
    assert page.evaluate(SHOWN) == shown
    assert page.get_by_label("out of the dice").is_visible()
    page.get_by_label("Your armies").fill("5")
    assert "them all is 0%" in answer(page)
    assert page.locator("table").count() == 1


def test_the_tool_of_a_report_opens_on_its_house_rules_garrisons_and_retreat(page):
    rules = risk.house_rules("capital", ties="attacker", defender_bonus=1)
    for retreat_at in (0, 4):
        page.goto("about:blank")
        page.set_content(
            odds_calculator(rules, 15, [2, 6, 3], [1, 4], retreat_at=retreat_at, target=0.9).html
        )
        how = {"garrison": [1, 4], "rules": rules, "retreat_at": retreat_at, "reserve": 0, "rounds": None}
        assert_agrees(page.evaluate(SHOWN), 15, [2, 6, 3], 0.9, **how)
        assert ("57.5%" in answer(page)) == (retreat_at == 0)
    assert str(rules) in page.locator("form").inner_text()


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("armies=&defenders=3", "your armies as a whole number"),
        ("armies=9&defenders=3,2.5", "defenders of territory 2"),
        ("armies=9&defenders=600,401", "1000 defenders in all"),
        ("armies=9&defenders=3&kind=<b>", "Choose the kind"),
        ("armies=9&defenders=3&target=100", "below 100"),
        ("armies=9&defenders=3&rounds=0", "most rolls"),
    ],
)
def test_what_it_cannot_read_gets_a_message_and_no_figures(page, saved, address, message):
    text, rows = page.evaluate(GO_TO, address)
    assert message in text
    assert rows == []
