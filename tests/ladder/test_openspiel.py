"""Games from OpenSpiel, against OpenSpiel itself and against known values."""

import pickle
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from dependencies import require
from scipy import stats

from gamesbook import ladder
from gamesbook.ladder.openspiel import from_openspiel

NAMES = """amazons antichess backgammon banqi breakthrough checkers chess chinese_checkers clobber connect_four
crazyhouse cursor_go dots_and_boxes einstein_wurfelt_nicht go gomoku havannah hex hive lines_of_action maedn mancala
mnk nim nine_mens_morris othello oware pentago pig quoridor shogi tic_tac_toe twixt ultimate_tic_tac_toe xiangqi y
yacht""".split()  # noqa: SIM905
WHITE_IS_1 = ("antichess", "chess", "crazyhouse", "einstein_wurfelt_nicht")
MERGED = {
    "amazons": "board_size=6",
    "breakthrough": "rows=4,columns=2",
    "clobber": "rows=3,columns=3",
    "connect_four": "rows=3,columns=3,x_in_row=3",
    "dots_and_boxes": "num_rows=1,num_cols=2",
    "gomoku": "size=3,connect=3",
    "havannah": "board_size=2,swap=true",
    "hex": "board_size=3,swap=true",
    "mnk": "m=2,n=3,k=2",
    "nim": "pile_sizes=2;3;4",
    "nine_mens_morris": "",
    "othello": "",
    "pentago": "",
    "pig": "winscore=4,horizon=8,diceoutcomes=3",
    "quoridor": "board_size=3",
    "tic_tac_toe": "",
    "y": "board_size=3",
}


@pytest.fixture(autouse=True)
def pyspiel():
    return require("pyspiel")


def sign(number):
    return (number > 0) - (number < 0)


def test_the_registry_has_these_games():
    assert require("gamesbook.ladder._openspiel.loading").names() == NAMES


@pytest.mark.parametrize("name", [*(name for name in NAMES if name != "yacht"), "chess(chess960=true)"])
def test_a_random_game_keeps_in_step(pyspiel, name):
    rng, peer = random.Random(0), pyspiel.load_game(name.replace("twixt", "twixt(ansi_color_output=false)"))
    here, state = ladder.position(from_openspiel(name)), peer.new_initial_state()
    first = int(name.partition("(")[0] in WHITE_IS_1)
    while not state.is_terminal() and len(here.history) < 60:
        actions = state.legal_actions()
        action = rng.choice(actions)
        assert len(here.game.legal_moves(here.state, here.player)) == len(actions)
        if peer.num_distinct_actions() > 4032:
            move = here.game.legal_moves(here.state, here.player)[actions.index(action)]
        else:
            move = action if action % 64 != 63 else state.action_to_string(action)
        if state.is_chance_node():
            chances = sorted(chance for _, chance in state.chance_outcomes())
            assert sorted(map(float, here.odds.values())) == pytest.approx(chances, rel=1e-12)
        else:
            assert here.player == state.current_player() ^ first
        here = here.after(move)
        state.apply_action(action)
        assert here.picture == getattr(state, "debug_string", state.__str__)().strip("\n")
    assert here.result == (sign(state.returns()[first]) if state.is_terminal() else None)


def test_a_roll_of_five_dice_takes_two_plies_and_keeps_its_odds():
    start = ladder.position(from_openspiel("yacht"))
    assert set(start.odds.values()) == {Fraction(1, 36)}
    group = start.after(35)
    assert set(group.odds.values()) == {Fraction(1, 216)}
    rolled = group.after(max(group.odds))
    assert "Dice: 6 6 6 6 6" in rolled.picture
    assert rolled.status == "The first player moves."
    assert pickle.loads(pickle.dumps(group)).odds == group.odds


def test_every_merged_game_is_checked():
    assert set(require("gamesbook.ladder._openspiel.naming").KEYS) == set(MERGED)


def count_merges(pyspiel, name, games, plies):
    """Check that states with the same key have the same moves, to the same keys. Count those with new histories."""
    peer, key = (
        pyspiel.load_game(name),
        require("gamesbook.ladder._openspiel.naming").KEYS[name.partition("(")[0]],
    )
    rng, futures, histories = random.Random(0), {}, set()
    for _ in range(games):
        state, choices = peer.new_initial_state(), 0
        for _ in range(plies):
            actions, later = state.legal_actions(), choices + state.is_player_node()
            future = state.returns(), actions, [key(state.child(action), later) for action in actions[:12]]
            assert futures.setdefault(key(state, choices), future) == future
            histories.add(state.history_str())
            if state.is_terminal():
                break
            state.apply_action(
                rng.choice(actions if len(actions) < 11 and "amazons" not in name else actions[:2])
            )
            choices = later
    return len(histories) - len(futures)


@pytest.mark.parametrize("name", MERGED)
def test_states_that_merge_have_the_same_future(pyspiel, name):
    assert count_merges(pyspiel, f"{name}({MERGED[name]})", 200, 10 if not MERGED[name] else 14) > 0


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("conect_four", {}, "Did you mean connect_four"),
        ("Tic Tac Toe", {}, "Did you mean tic_tac_toe"),
        ("zzz", {}, "Choose from amazons, antichess"),
        ("kuhn_poker", {}, "hides information"),
        ("goofspiel", {}, "is not played in turns"),
        ("2048", {}, "is for 1 player and is not zero-sum"),
        ("pig", {"players": 3}, "is for 3 players"),
        ("pig", {"horizon": 0}, "over before its first move"),
        ("connect_four(rows=4", {}, "not the name of a game"),
        ("connect_four(row=4)", {}, "no parameter 'row'. It takes columns"),
        ("connect_four", {"rows": 4.5}, "rows must be a whole number"),
        ("connect_four", {"rows": 0}, r"OpenSpiel (crashes on|cannot play) connect_four\(rows=0\)"),
        ("go", {"board_size": 30}, "board size up to 19"),
        ("hex", {"num_rows": 3, "num_cols": 2, "swap": True}, "unless the board is square"),
        ("mnk", {"m": 70, "n": 70}, "4,900 legal moves"),
        ("hex", {"cap": 0}, "cap must be"),
        ("hex", {"mcts_bot": "no"}, "mcts_bot must be"),
        (None, {}, "name must be text"),
    ],
)
def test_refusals_give_the_reason_and_print_nothing(name, options, message, capfd):
    with pytest.raises(ValueError, match=message):
        from_openspiel(name, **options)
    assert capfd.readouterr() == ("", "")


def test_without_openspiel_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(ValueError, match=r"pip install \"\.\[openspiel\]\""):
        from_openspiel("hex")


def test_text_options_and_loaded_games_agree(pyspiel):
    games = [
        from_openspiel("connect_four(rows=4, columns=5)"),
        from_openspiel("connect_four(rows=6)", rows=4, columns=5),
        from_openspiel(pyspiel.load_game("connect_four", {"rows": 4, "columns": 5})),
        from_openspiel(pyspiel.load_game("connect_four(rows=4)"), columns=5),
    ]
    assert len({(game.name, game.start) for game in games}) == 1
    assert ladder.position(games[0], 4).picture == ".....\n.....\n.....\n....x"


def test_a_game_too_long_for_its_state_survives_pickling():
    here, rng = ladder.position(from_openspiel("chinese_checkers")), random.Random(0)
    for _ in range(450):
        here = here.after(rng.choice(here.game.legal_moves(here.state, here.player)))
    assert here.state[0] != here.game.start[0]
    assert repr(pickle.loads(pickle.dumps(here))) == repr(here)


def test_a_state_of_another_game_is_refused():
    with pytest.raises(ValueError, match="not a state of the game"):
        ladder.position(from_openspiel("tic_tac_toe"), state=(1, 2))


def perft(state, depth):
    actions = state.legal_actions()
    return len(actions) if depth == 1 else sum(perft(state.child(action), depth - 1) for action in actions)


@pytest.mark.parametrize("name", [name for name in NAMES if name != "yacht"])
def test_perft_is_openspiels(pyspiel, name):
    small = f"{name}({'board_size=5' if name in ('go', 'hex', 'havannah', 'y') else ''})"
    small = {"gomoku": "gomoku(size=9)", "mnk": "mnk(m=8,n=8)"}.get(name, small)
    state = pyspiel.load_game(small).new_initial_state()
    depth = next(depth for depth in range(2, 9) if perft(state, depth) > 40)
    assert ladder.perft(from_openspiel(small), depth) == perft(state, depth)


def solve(game, *moves):
    return ladder.solve(game.merged().adopt(ladder.position(game, *moves)))


def test_solutions_are_the_known_ones():
    noughts = solve(from_openspiel("tic_tac_toe"))
    assert (noughts.value, noughts.states, noughts.finished) == (0, 5478, 958)
    assert solve(from_openspiel("hex", board_size=2)).winning_moves == (1, 2)  # the short diagonal
    assert solve(from_openspiel("hex", board_size=2, swap=True)).value == -1
    for piles, misere, value in [("1;2;3", False, -1), ("2;3;4", False, 1), ("1;1;1", True, -1)]:  # Bouton
        assert solve(from_openspiel("nim", pile_sizes=piles, is_misere=misere)).value == value
    # Neller and Presser: the first player wins Piglet to 2 with probability 4/7.
    piglet = solve(from_openspiel("pig", piglet=True, diceoutcomes=2, winscore=2, horizon=100))
    assert piglet.value == pytest.approx(2 * 4 / 7 - 1, abs=1e-6)


def minimax(state, plies_left):
    """Return player 0's expected result, by every history."""
    if state.is_terminal() or not plies_left:
        return sign(state.returns()[0])
    if state.is_chance_node():
        return sum(p * minimax(state.child(action), plies_left - 1) for action, p in state.chance_outcomes())
    best = min if state.current_player() else max
    return best(minimax(state.child(action), plies_left - 1) for action in state.legal_actions())


@pytest.mark.parametrize(
    ("name", "cap", "moves"),
    [
        ("go(board_size=2,komi=0.5,max_game_length=6)", None, ()),
        ("oware(num_houses_per_player=2,num_seeds_per_house=2)", 14, ()),
        ("dots_and_boxes(num_rows=1,num_cols=2,utility_margin=true)", None, (0,)),
        ("pig(winscore=3,horizon=5,diceoutcomes=3)", None, ()),
        ("pig(winscore=3,diceoutcomes=3)", 7, (0,)),
        ("misere(game=hex(board_size=2))", None, ()),
        ("tic_tac_toe", 6, (4, 1)),
        ("tic_tac_toe", 7, (4, 1)),
    ],
)
def test_solutions_agree_with_a_search_of_every_history(pyspiel, name, cap, moves):
    state = pyspiel.load_game(name).new_initial_state()
    for move in moves:
        state.apply_action(move)
    left = (cap or 1000) - len(moves) - 1
    expected = {action: minimax(state.child(action), left) for action in state.legal_actions()}
    assert solve(from_openspiel(name, cap=cap), *moves).moves["value"].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("mcts_bot", [True, False])
def test_search(mcts_bot):
    game = from_openspiel("tic_tac_toe", mcts_bot=mcts_bot)
    found = ladder.search(game, 2000, seed=1)
    assert (found.move, found.moves["visits"].sum()) == (4, 2000)
    assert found.moves.equals(ladder.search(game, 2000, seed=1).moves)
    assert not found.moves.equals(ladder.search(game, 2000, seed=2).moves)
    assert {ladder.search(ladder.position(game, 0, 3, 1, 4, 8), 30, seed).move for seed in range(10)} == {5}

    # One iteration is a random move and a random game, of which the first player wins 58.5% and draws 12.7%.
    tried = [game.search(game.start, None, 1, 1.4, seed) for seed in range(3000)]
    assert stats.chisquare(list(Counter(move for ((move, _, _),) in tried).values())).pvalue > 0.001
    assert sum(points for ((_, _, points),) in tried) / 6000 == pytest.approx(0.648, abs=0.025)


def test_exploration_is_on_the_books_scale():
    """Far from the end, the two searches are the same algorithm."""

    def share_of_best(game):
        return np.mean([ladder.search(game, 1000, seed).moves["visits"].max() for seed in range(20)])

    theirs, ours = (share_of_best(from_openspiel("connect_four", mcts_bot=each)) for each in (True, False))
    assert theirs == pytest.approx(ours, rel=0.15)


def test_search_plays_for_a_win_before_the_cap_and_not_for_a_margin():
    assert set(ladder.search(from_openspiel("tic_tac_toe", cap=4), 200).moves["score"]) == {0.5}
    plain, margin = (
        ladder.search(from_openspiel("dots_and_boxes", utility_margin=each, mcts_bot=each), 200)
        for each in (False, True)
    )
    assert plain.moves.equals(margin.moves)


def test_white_is_the_first_player():
    here = ladder.position(from_openspiel("chess"), "f3", "e5", "g4")
    assert here.after(ladder.search(here, 40).move).status == "The second player has won."


@pytest.mark.parametrize("mcts_bot", [True, False])
def test_search_weighs_the_dice(mcts_bot):
    """The last choice before the horizon but one: only a roll of 2 or more can still win."""
    game = from_openspiel("pig", winscore=2, horizon=2, mcts_bot=mcts_bot)
    assert ladder.search(game, 2000).moves["score"][0] == pytest.approx(11 / 12, abs=0.02)


def test_a_survey_is_that_of_the_built_in_game():
    theirs, ours = (ladder.survey(each("tic_tac_toe"), 500) for each in (from_openspiel, ladder.game))
    assert (theirs.length, theirs.branching) == pytest.approx((ours.length, ours.branching), rel=0.03)


def test_a_ladder_is_the_same_on_threads_and_resumes_in_a_new_process(tmp_path):
    game, path = from_openspiel("hex(board_size=3)"), tmp_path / "hex.json"
    alone = ladder.build(game, max_iterations=12, games=60, n_jobs=1, checkpoint=path)
    assert len(alone.levels) > 1
    assert ladder.build(game, max_iterations=12, games=60, n_jobs=2).matches.equals(alone.matches)

    here = ladder.position(game, 4, 0)
    script = f"""
import pickle, sys
from gamesbook import ladder
from gamesbook.ladder import matches, openspiel
del matches.Referee.play
here, game = pickle.load(sys.stdin.buffer), openspiel.from_openspiel("hex(board_size=3)")
built = ladder.build(game, max_iterations=12, games=60, checkpoint={str(path)!r})
print(built, here.after(8), ladder.search(here, 50).moves)"""
    done = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(here), capture_output=True, check=True
    )
    assert done.stdout.decode().split() == f"{alone} {here.after(8)} {ladder.search(here, 50).moves}".split()
    with pytest.raises(ValueError, match=r"was made with game .* without MCTSBot"):
        ladder.build(from_openspiel("hex(board_size=3)", mcts_bot=False), games=60, checkpoint=path)
