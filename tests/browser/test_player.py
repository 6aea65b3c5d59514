"""The Halite player, against the package's own values."""

import zlib
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from gamesbook import halite
from gamesbook._core.resources import ROOT
from gamesbook.halite import viewer

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]
PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1366, "height": 650}
HEADER = 50  # pixels that the book's bar covers
SHAPES = "●▲◆▼"
HARD_NAMES = [
    "Wolfeschlegelsteinhausen" * 3,
    "$a$ <img src=x> and the rest of the team",
    "王伟的舰队" * 5,
    "Bo",
]
POINT_AT_EVERY_CELL = """(canvas) => {
    const { left, top, width } = canvas.getBoundingClientRect();
    const middle = (index) => ((index + 0.5) * width) / 21;
    const readout = document.querySelector("[role=status]");
    return Array.from({ length: 441 }, (_, cell) => {
        const place = { clientX: left + middle(cell % 21), clientY: top + middle(Math.floor(cell / 21)) };
        canvas.dispatchEvent(new PointerEvent("pointermove", place));
        return readout.textContent;
    });
}"""
INK_IN_CELL = """async (canvas, [cell, colour]) => {
    await new Promise(requestAnimationFrame);
    const side = canvas.width / 21;
    const { data } = canvas.getContext("2d").getImageData((cell % 21) * side, Math.floor(cell / 21) * side, side, side);
    const pixels = new DataView(data.buffer);
    let count = 0;
    for (let i = 0; i < data.length; i += 4) count += pixels.getUint32(i) >>> 8 === parseInt(colour.slice(1), 16);
    return count;
}"""


@pytest.fixture(scope="session")
def real(shared):
    return cache(lambda name: halite.read_replay(shared(f"halite/replays/{name}.json.gz")))


def show(page, *players, screen=LAPTOP):
    page.set_viewport_size(screen)
    column = "max-width: 700px; margin: auto; font-family: sans-serif"
    page.set_content(f'<!doctype html><main style="{column}">{"".join(each.html for each in players)}</main>')
    page.wait_for_function("!document.querySelector('.halite-waiting')")


def step_shown(page):
    return int(page.text_content(".halite-step").removeprefix("Step "))


def type_step(page, step):
    """Type over the step box. In Firefox, `fill` would add to its number."""
    page.press("[type=number]", "ControlOrMeta+a")
    page.keyboard.type(str(step))


def named(game, seat):
    return f"{SHAPES[seat]}\N{NO-BREAK SPACE}{game.names[seat]}"


def contents(game, step, cell):
    state = game[step]
    text = f"Position ({cell % 21}, {20 - cell // 21}), cell {cell}: {int(state.halite[cell]):,} halite."
    if (seat := state.ship_owner[cell]) >= 0:
        text += f"A ship of {named(game, seat)}, with {state.cargo[cell]:,} cargo."
    if (seat := state.yard_owner[cell]) >= 0:
        text += f"A yard of {named(game, seat)}."
    return text


def ink(page, cell, seat):
    """Return how many pixels of a cell have a seat's colour."""
    colour = page.get_attribute(f"[data-seat='{seat}']", "data-colour")
    return page.locator("canvas").evaluate(INK_IN_CELL, [int(cell), colour])


def test_every_board_of_a_game_unpacks_exactly(page, real):
    game = real("3285764")
    script = (ROOT / "src/gamesbook/halite/viewer/unpacking.js").read_text(encoding="utf-8")
    show(page, viewer.player(game))
    checksum = page.evaluate(
        f"""async () => {{ {script};
            const {{ boards }} = await unpack(document.querySelector("[data-game]").dataset.game);
            const deflate = (values) => new Blob(values).stream().pipeThrough(new CompressionStream("deflate"));
            const packed = await new Response(deflate(boards.map((board) => board.values))).arrayBuffer();
            return new DataView(packed).getUint32(packed.byteLength - 4);
        }}"""
    )
    # A zlib stream ends with the Adler-32 checksum of what it holds.
    planes = [[np.rint(s.halite * 1000), s.ship_owner + 1, s.cargo, s.yard_owner + 1] for s in game]
    assert checksum == zlib.adler32(np.array(planes).astype("<i4").tobytes())


def test_every_cell_score_and_loss_is_the_packages(page, real):
    game = real("1746731")
    table, lost = halite.statistics(game), halite.losses(game).query("cause != 'conversion'")
    show(page, viewer.player(game))
    for step, out in ((0, []), (134, [3]), (368, [0, 3, 1])):
        type_step(page, step)
        recent = list(lost[lost.step.between(step - 3, step)].itertuples())
        for cell, text in enumerate(page.locator("canvas").evaluate(POINT_AT_EVERY_CELL)):
            assert text.split("Step ")[0] == contents(game, step, cell)
            assert [each.split(" lost ")[0] for each in text.split("Step ")[1:]] == [
                f"{loss.step}: {named(game, loss.seat)}" for loss in recent if loss.cell == cell
            ]
        ranking = np.argsort(game.places)
        scores = table[table.step == step].iloc[ranking][["halite", "cargo", "ships", "yards"]].to_numpy()
        assert page.locator("[data-measure]").all_text_contents() == [f"{each:,}" for each in scores.ravel()]
        assert page.locator(".halite-out").all_text_contents() == ["out" * (seat in out) for seat in ranking]
    assert page.text_content(".halite-result").startswith(f"{named(game, 2)} won with {game.rewards[2]} ")


def test_a_heavier_ship_looks_larger(page):
    game = halite.play([halite.miner_agent()], episode_steps=2)
    ships = halite.State.arrange([(0, 0, 28), (0, 2, 182), (0, 4, 640)]).units
    show(page, viewer.player(replace(game, units=np.array([ships, ships]), log=game.log[:0])))
    assert 0 < 4 * ink(page, 0, 0) < 2 * ink(page, 2, 0) < ink(page, 4, 0)


def test_a_moment_plays_up_to_its_loss_and_marks_it(page, real):
    game = real("3285764")
    lost = halite.losses(game).query("seat == 2").sort_values("cost", ascending=False, kind="stable")
    show(page, viewer.player(game, seat=2), screen=PHONE)
    buttons, loss = page.locator(".halite-moments button"), lost.iloc[2]
    texts = buttons.all_text_contents()
    assert [text.split(":")[0] for text in texts] == [f"Step {step}" for step in lost.step[:5]]
    assert texts[2].endswith(f": a ship with {loss.cargo}, to a lighter ship of {named(game, loss.by)}")

    page.evaluate(
        "() => { window.wait = setTimeout; setTimeout = (f, _, ...rest) => window.next = () => f(...rest); }"
    )
    buttons.nth(2).press("Enter")
    for step in range(loss.step - 3, loss.step):
        assert (step_shown(page), page.text_content("[role=status]")) == (
            step,
            contents(game, step, loss.cell),
        )
        page.evaluate("next()")
    page.evaluate("() => { setTimeout = window.wait; }")
    assert (step_shown(page), page.text_content("[name=play]")) == (loss.step, "Play")
    assert f"{named(game, 2)} lost a ship with {loss.cargo}," in page.text_content("[role=status]")
    assert ink(page, loss.cell, 2) > 0


def test_the_controls_of_one_player_leave_another_alone(page):
    game = halite.play([halite.miner_agent(), halite.greedy_agent()], episode_steps=41)
    show(page, viewer.player(game, 10), viewer.player(game, 5))
    for control, key, step in (("[name=forward]", "Enter", 11), ("[name=back]", "Space", 10)):
        page.press(control, key)
        assert step_shown(page) == step
    page.press("[type=range]", "ArrowLeft")
    assert page.input_value("[type=number]") == "9"
    for typed, step in ((99, 40), (-3, 0)):
        type_step(page, typed)
        assert step_shown(page) == step
    page.click("svg")
    assert step_shown(page) == 20

    page.click("canvas", position={"x": 5, "y": 5})
    assert page.text_content("[role=status]") == contents(game, 20, 0)
    page.keyboard.press("ArrowUp")
    assert page.text_content("[role=status]") == contents(game, 20, 420)
    page.fill("[type=range]", "38")
    page.press("canvas", "Space")
    page.wait_for_function("document.querySelector('[type=number]').value === '40'")
    assert page.locator(".halite-step").all_text_contents() == ["Step 40", "Step 5"]


def test_hard_names_stay_whole_on_a_phone_and_all_fits_a_laptop(page, real):
    show(page, viewer.player(replace(real("3285764"), names=HARD_NAMES), seat=2), screen=PHONE)
    assert sorted(page.locator("table bdi").all_inner_texts()) == sorted(HARD_NAMES)
    assert page.evaluate(
        """() => [...document.querySelectorAll("html, th, td, button, p")].every(
            (each) => each.scrollWidth <= each.clientWidth + 1 && each.getBoundingClientRect().right <= 390
        )"""
    )
    page.set_viewport_size(LAPTOP)
    assert page.locator("canvas").bounding_box()["width"] > 360
    for part in ("canvas", ".halite-controls", "[role=status]", "table", "svg"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= LAPTOP["height"] - HEADER
