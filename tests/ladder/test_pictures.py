"""The pictures, the names of moves and the descriptions of the article's games, read as a player reads them."""

import pickle
import random
import re
from functools import cache

import pytest
from dependencies import require

from gamesbook import ladder
from gamesbook.ladder.positions import position

NAMES = """tic_tac_toe hexapawn breakthrough hex achi three_mens_morris go one_eye_go dots_and_boxes sim dao dodo
tak traffic_lights twenty_seven tic_tac_chess martian_tic_tac_toe proteus"""
DEFAULTS = {name: ladder.game(name) for name in NAMES.split()}
GAMES = DEFAULTS | {
    "hex 2": ladder.game("hex", size=2, swap=True),
    "hex 7": ladder.game("hex", size=7, swap=True),
    "breakthrough 20": ladder.game("breakthrough", width=20),
    "traffic_lights 4": ladder.game("traffic_lights", width=4),
}


@cache
def random_steps(title):
    """Return the position before, the move's name and the position after, for every ply of some random games."""
    rng, steps = random.Random(0), []
    while len(steps) < 200:
        here = position(GAMES[title])
        while here.result is None:
            move, name = rng.choice(list(here.moves.items()))
            steps.append((here, name, here := here.after(move)))
    return steps


def board(here):
    """Return what the picture shows at each coordinate. A cell's text starts above its column's letter."""
    *rows, footer = here.picture.split("\n\n")[0].splitlines()
    if here.game.name == "27":
        return dict(map(str.split, [*rows, footer]))
    cells = {}
    for row in rows:
        if label := re.match(r"( *)(\w) ", row):
            shift = len(label[1]) + 2 - footer.index("a")  # in Hex
            for letter in re.finditer(r"\w", footer):
                cells[letter[0] + label[2]] = row[letter.start() + shift :].partition(" ")[0]
    return cells


def changes(before, after):
    old, new = board(before), board(after)
    return {cell: (old[cell], new[cell]) for cell in old if old[cell] != new[cell]}


@pytest.mark.parametrize("title", GAMES)
def test_names_are_unique_and_can_be_typed_back(title):
    for before, name, after in random_steps(title):
        assert all(re.fullmatch(r"\w[\w :+-]*", each, re.ASCII) for each in before.moves.values())  # no "#"
        assert before.after(name) == before.after(name.upper().replace(" ", "")) == after


@pytest.mark.parametrize("title", GAMES)
def test_a_picture_tells_the_whole_state_and_fits_a_phone(title):
    states = {}
    for before, _, after in random_steps(title):
        for here in (after, *map(before.after, list(before.moves)[::4])):
            assert states.setdefault((here.picture, here.player), here.state) == here.state
    assert title not in DEFAULTS or max(len(line) for text, _ in states for line in text.splitlines()) <= 34


@pytest.mark.parametrize("title", [title for title in GAMES if title not in ("dots_and_boxes", "sim")])
def test_the_cells_that_a_name_mentions_are_those_that_change(title):
    for before, name, after in random_steps(title):
        changed, mover, other = changes(before, after), "XO"[before.player], "OX"[before.player]
        named = re.findall(r"\d" if title == "twenty_seven" else r"[a-t]\d", name.partition(":")[0])
        if title.endswith("go"):
            changed = {cell: change for cell, change in changed.items() if change != (other, ".")}
        if name == "swap":
            (opening,) = changes(position(before.game), before)
            mirrored = "abcdefg"[int(opening[1]) - 1] + str("abcdefg".index(opening[0]) + 1)
            assert {cell: text for cell, text in board(after).items() if text != "."} == {mirrored: "O"}
            continue
        assert sorted(changed) == sorted(named), name
        if "-" in name:
            assert mover in changed[named[0]][0]
        if named and not re.match("traffic|trade|[MTG]|tak", name if title == "proteus" else title):
            assert mover in changed[named[-1]][1]


@pytest.mark.parametrize("title", ["tak", "twenty_seven"])
def test_a_carry_drops_what_its_name_says_in_the_order_shown(title):
    carries = [step for step in random_steps(title) if ":" in step[1]]
    for before, name, after in carries:
        (source, *path), drops = name.split(":")[0].split("-"), name.split(":")[1].split("+")
        old, new = ({cell: text.strip(".") for cell, text in board(here).items()} for here in (before, after))
        dropped = [new[cell].removeprefix(old[cell]) for cell in path]
        assert new[source] + "".join(dropped) == old[source]
        assert [len(stones.rstrip("|")) for stones in dropped] == list(map(int, drops))
    assert len(carries) > 20


@pytest.mark.parametrize("title", ["tic_tac_chess", "martian_tic_tac_toe", "proteus"])
def test_a_piece_that_is_named_appears_by_its_initial(title):
    for before, name, after in random_steps(title):
        if placed := re.fullmatch(r"(\w+) (\w\d)", name):
            shown = placed[1] if placed[1].istitle() else "XO"[before.player] + name[0]
            assert board(after)[placed[2]].endswith(shown)


def test_an_edge_of_sim_shows_at_both_its_points():
    for before, name, after in random_steps("sim"):
        a, b = name.split("-")
        assert changes(before, after) == dict.fromkeys([a + b, b + a], (".", "XO"[before.player]))


def test_an_edge_is_drawn_between_its_dots_and_its_boxes_go_to_the_mover():
    for before, name, after in random_steps("dots_and_boxes"):
        x = 2 + 2 * ("abc".index(name[0]) + "abc".index(name[3]))
        y = 6 - int(name[1]) - int(name[4])
        old, new = (here.picture.splitlines()[y].ljust(11)[x] for here in (before, after))
        assert (old, new) == (" ", "|" if name[0] == name[3] else "-")
        old, new = (
            int(re.search(rf"{'XO'[before.player]} (\d)", here.picture)[1]) for here in (before, after)
        )
        assert new - old == after.picture.count("#") - before.picture.count("#")


@pytest.mark.parametrize("komi", [0, 2.25, -1])
def test_the_areas_and_komi_shown_decide_go(komi):
    game = ladder.game("go", komi=komi)
    for _, _, ended in (step for step in random_steps("go") if step[2].result is not None):
        last = position(game, *ended.history)
        first, second, added = map(float, re.search(r"X (\d), O (\d)\n.* of (\S+)\.", last.picture).groups())
        assert last.result == (first > second + added) - (first < second + added)
    assert f"a komi of {komi}" in game.description


def test_go_shows_its_ko():
    here = position(GAMES["go"], "a2", "b2", "pass", "c1", "b1", "a1")
    assert here.picture.endswith("Ko forbids b1.")
    assert {cell for cell, text in board(here).items() if text == "."} - {*here.moves.values()} == {"b1"}


@pytest.mark.parametrize(
    ("title", "peer", "marks", "upwards"),
    [
        ("tic_tac_toe", "tic_tac_toe", "xo.", True),
        ("hex 7", "hex(board_size=7,swap=true)", "xo.", True),
        ("breakthrough", "breakthrough(rows=3,columns=3)", "bw.", True),
        ("go", "go(board_size=3,komi=7.5,max_game_length=200)", "XO+", False),
    ],
)
def test_boards_are_those_that_open_spiel_draws(title, peer, marks, upwards):
    peer = require("pyspiel").load_game(peer)
    for before, name, after in random_steps(title):
        if not before.history:
            theirs = peer.new_initial_state()
        if theirs.is_terminal():  # its Go stops when a board repeats
            continue
        actions = {theirs.action_to_string(each).lower().strip("*"): each for each in theirs.legal_actions()}
        if title == "breakthrough":  # its first player starts on row 3
            theirs.apply_action(actions[name.translate(str.maketrans("13", "31", "-"))])
        elif title == "tic_tac_toe":
            theirs.apply_action(after.history[-1])
        else:
            theirs.apply_action({text.split()[-1]: each for text, each in actions.items()}[name])
        text = str(theirs).split("\n\n")[-1]
        if title == "breakthrough":
            text = text.removesuffix(" abc\n")
        if title == "hex 7":  # it has other letters for stones that are joined to an edge
            text = text.translate(str.maketrans("yzXpqO", "xxxooo"))
        rows = [re.findall(f"[{marks}]", line) for line in text.splitlines()]
        cells = "".join(mark for row in (rows[::-1] if upwards else rows) for mark in row)
        assert "".join(board(after).values()) == cells.translate(str.maketrans(marks, "XO."))


@pytest.mark.parametrize("title", GAMES)
def test_a_game_is_described_and_keeps_its_text_when_pickled(title):
    game, (here, _, _) = GAMES[title], random_steps(title)[2]
    assert "written" in game.description
    assert not re.search(r"[{}]|\bcap\b|\S\n\S|  ", game.description)
    copy = position(pickle.loads(pickle.dumps(game)), *here.history)
    assert (copy.picture, copy.moves) == (here.picture, here.moves)


def test_descriptions_follow_the_options():
    assert "swap" in GAMES["hex 7"].description
    assert "swap" not in GAMES["hex"].description
    assert "7 by 7" in GAMES["hex 7"].description
    assert "20 columns" in GAMES["breakthrough 20"].description
    assert "4 columns" in GAMES["traffic_lights 4"].description
    assert "flipped" in ladder.game("martian_tic_tac_toe", merge_symmetries=True).description


def test_a_games_tables_keep_the_released_labels_and_a_positions_match_its_picture():
    game = ladder.game("tic_tac_toe")
    for start, centre in ((game, "(1, 1)"), (ladder.position(game), "b2")):
        assert ladder.search(start, 100).moves["label"][4] == ladder.solve(start).moves["label"][4] == centre
        assert ladder.position(game, centre).history == (4,)
