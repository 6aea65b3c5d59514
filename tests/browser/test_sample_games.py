"""The tool that steps through games, against the package's own positions."""

from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from gamesbook.chapters.widgets.ladder import sample_games
from gamesbook.ladder.positions import position
from gamesbook.ladder.rules import AGAIN, NEXT, WIN, Game

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]
MARKUP = '</script><img src=x onerror="throw 1"> $x$ &amp;'


def race(length, **options):
    """Return a game in which a player chooses to walk or to roll, and the first to reach `length` wins."""

    def moves(state, player):
        return 0b1100 if state[2] else 0b11

    def play(state, player, move):
        places = [place + (side == player) * move for side, place in enumerate(state[:2])]
        return (*places, int(move == 0)), WIN if max(places) >= length else NEXT if move else AGAIN

    def picture(state, player):
        return "\n".join(
            ("." * place + "XO"[side]).ljust(length + 3, ".") for side, place in enumerate(state[:2])
        )

    drawn = {"picture": picture, "label": ("roll", "walk", "two", "three").__getitem__} | options
    return Game("Race", (0, 0, 0), moves, play, odds=lambda state, player, move: state[2], **drawn)


SHORT = position(race(4), "walk", "roll", "two", "roll", "three")
LONG = position(race(300), *["walk"] * 599)


def load(page, *tools, width=390):
    page.goto("about:blank")
    page.set_viewport_size({"width": width, "height": 800})
    page.set_content("<!doctype html>" + "".join(sample_games(games).html for games in tools))


def seen(tool):
    return tool.locator(".games-picture").text_content(), *tool.locator(
        ".widget-answer p"
    ).all_text_contents()


def test_every_ply_shows_its_picture_its_move_and_what_changed(page):
    load(page, {"Short": SHORT})
    page.click("[name=first]")
    deeds = ["start", "first player played walk", "second player played roll", "second player rolled two"]
    deeds += ["first player played roll", "first player rolled three"]
    for ply, (deed, marks) in enumerate(zip(deeds, ["", ".X", "", ".O", "", ".X"], strict=True)):
        here = position(SHORT.game, *SHORT.history[:ply])
        assert seen(page) == (here.picture, f"Ply {ply} of 5: the {deed}.", here.status)
        assert "".join(page.locator("mark").all_text_contents()) == marks
        assert page.locator("[aria-current]").all_text_contents() == [f"{ply}: {deed.split()[-1]}"][:ply]
        page.keyboard.press("ArrowRight")
    assert seen(page)[1:] == ("Ply 5 of 5: the first player rolled three.", "The first player has won.")


def test_what_goes_from_the_end_of_a_line_is_marked(page):
    load(page, {"Fuse": position(race(4, picture=lambda state, player: "=" * (4 - state[0])), "walk")})
    assert page.inner_html(".games-picture") == "===<mark> </mark>"


def test_each_control_moves_its_own_tool_only(page):
    load(page, {"Short": SHORT}, {"Short": SHORT, "Long": LONG})
    other, tool = page.locator("form").all()
    before = seen(other)
    tool.locator("select").select_option(label="Long")
    slider = tool.locator("[name=ply]")
    for act, ply in (
        (tool.locator("[name=back]").click, 598),
        (tool.locator("[name=first]").click, 0),
        (lambda: page.keyboard.press("ArrowLeft"), 0),
        (tool.locator("[name=next]").click, 1),
        (lambda: slider.fill("400"), 400),
        (lambda: slider.press("ArrowLeft"), 399),
        (tool.get_by_text("397: walk").click, 397),
        (lambda: page.keyboard.press("Home"), 0),
        (tool.locator("[name=last]").click, 599),
    ):
        act()
        assert seen(tool)[0] == position(LONG.game, *LONG.history[:ply]).picture
        assert seen(tool)[1].startswith(f"Ply {ply} of 599")
    assert seen(other) == before


def test_a_wide_picture_and_a_long_list_scroll_inside_a_phone(page):
    load(page, {"A long title " * 20: LONG, "Short": SHORT})
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.locator(".games-picture").evaluate("each => each.scrollWidth > 2 * each.clientWidth")
    moves, current = (page.locator(each).bounding_box() for each in (".games-moves", "[aria-current]"))
    assert moves["y"] <= current["y"] < moves["y"] + moves["height"] < 600


def test_a_readers_text_stays_text_and_a_game_with_no_picture_shows_its_state(page):
    marked_up = race(4, picture=lambda state, player: MARKUP, label=lambda move: f"{MARKUP}{move}")
    load(page, {MARKUP: position(marked_up, 1), "Bare": position(race(4, picture=None))})
    assert seen(page)[:2] == (MARKUP, f"Ply 1 of 1: the first player played {MARKUP}1.")
    assert (page.locator("option").first.text_content(), page.locator("img").count()) == (MARKUP, 0)
    page.select_option("select", label="Bare")
    assert seen(page) == ("(0, 0, 0)", "Ply 0 of 0: the start.", "The first player moves.")


def test_without_scripts_every_game_shows_its_end_and_its_moves():
    plain = BeautifulSoup(sample_games({MARKUP: SHORT, "Long": LONG}).html, "html.parser").select_one(
        ".games-plain"
    )
    assert [each.text for each in plain.select("strong")] == [MARKUP, "Long"]
    assert [each.text for each in plain.select(".games-picture")] == [SHORT.picture, LONG.picture]
    assert "The first player has won. The moves: walk, roll, two, roll, three" in plain.text


@pytest.mark.parametrize(
    "last",
    [
        position(SHORT.game, 1, state=(2, 0, 0)),
        position(SHORT.game, 2, state=(0, 0, 1)),
        replace(SHORT, player=0),
    ],
)
def test_a_game_that_did_not_begin_at_the_start_is_refused(last):
    with pytest.raises(ValueError, match="The moves of 'Odd' do not lead to it from the start"):
        sample_games({"Odd": last})
    with pytest.raises(ValueError, match="must be a dict from titles to positions"):
        sample_games([last])
