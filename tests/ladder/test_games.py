"""Every game against its published counts, against OpenSpiel, and against plain versions of its rules."""

import dataclasses
import pickle
import random
from collections import Counter

import ladder_reference as reference
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ladder_published import CONNECT_FOUR_STATES, KALAH, PERFT, QUICK_PERFT

from gamesbook import ladder
from gamesbook.ladder._engine.compiler import compiled, fingerprint
from gamesbook.ladder._engine.positions import HEADER, ONGOING, PLAYER, RESULT

VARIANTS = [
    *((name, {}) for name in ladder.GAMES),
    *(("hex", {"size": size, "swap": swap}) for size in (2, 4, 5, 7) for swap in (False, True)),
    *(("breakthrough", {"width": width}) for width in (2, 6, 20)),
    ("go", {"komi": 0}),
    ("go", {"komi": -2.25, "cap": 7}),
    ("traffic_lights", {"width": 4}),
    ("three_mens_morris", {"cap": None}),
    ("connect_four", {"rows": 7, "columns": 9, "line": 5}),
    ("othello", {"size": 4}),
    ("mancala", {"pits": 6, "seeds": 20, "empty_capture": True}),
]


@pytest.mark.parametrize(("name", "options"), VARIANTS, ids=str)
def test_conformance(name, options):
    """Random games end, and the compiled rules agree with the Python ones at every ply."""
    game, rng = ladder.game(name, **options), random.Random(0)
    rules, values = compiled(game), set()
    assert rules.is_native
    for _ in range(30):
        position, state, player, value, plies = rules.start, game.start, 0, None, 0
        while value is None and plies != game.cap:
            moves = game.legal_moves(state, player)
            assert position[RESULT] == ONGOING
            assert rules.moves(position) == moves != []
            move, plies = rng.choice(moves), plies + 1
            position = rules.after(position, move)
            state, player, value = reference.step(game, state, player, move)
            assert (tuple(position[HEADER : rules.masks]), position[PLAYER]) == (state, player)
        assert position[RESULT] - 1 == (value or 0)
        values.add(value)
    assert len(values) > 1

    first_moves = game.legal_moves(game.start, 0)
    found = ladder.search(game, 500)
    assert sorted(found.moves.index) == first_moves
    assert found.moves["label"].is_unique
    assert (found.moves["visits"].sum(), found.moves.index[0]) == (500, found.move)


@pytest.mark.parametrize(("name", "options", "counts"), PERFT, ids=lambda value: str(value)[:24])
def test_perft(name, options, counts):
    quick = [count for count in counts if count <= QUICK_PERFT]
    game = ladder.game(name, **options)
    assert [ladder.perft(game, depth) for depth in range(len(quick) + 1)] == [1, *quick]


def test_perft_stops_at_the_end_and_at_the_cap():
    assert set(ladder.GAMES) == {name for name, _, _ in PERFT}
    assert ladder.perft(ladder.game("tic_tac_toe"), 10) == 0
    assert [ladder.perft(ladder.game("dao", cap=2), depth) for depth in (2, 3)] == [140, 0]


def same_number(state, move):
    return move


def mancala_action(state, move):
    return 7 * state.current_player() + move + 1


def breakthrough_action(state, move):
    origin = ladder.games.breakthrough.origin(move, state.current_player(), 4)
    squares = [f"{'abcd'[cell % 4]}{3 - cell // 4}" for cell in (origin, move % 64)]
    return next(a for a in state.legal_actions() if state.action_to_string(a).startswith("".join(squares)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options", "peer", "translate"),
    [
        ("tic_tac_toe", {}, "tic_tac_toe", same_number),
        ("hex", {"size": 4}, "hex(board_size=4)", same_number),
        ("hex", {"size": 5}, "hex(board_size=5)", same_number),
        ("hex", {"size": 3, "swap": True}, "hex(board_size=3,swap=true)", same_number),
        ("breakthrough", {"width": 4}, "breakthrough(rows=3,columns=4)", breakthrough_action),
        ("dots_and_boxes", {}, "dots_and_boxes", same_number),
        ("go", {"komi": 0.5}, "go(board_size=3,komi=0.5,max_game_length=200)", same_number),
        ("go", {"komi": 2}, "go(board_size=3,komi=2.0,max_game_length=200)", same_number),
        ("connect_four", {}, "connect_four", same_number),
        (
            "connect_four",
            {"rows": 3, "columns": 5, "line": 3},
            "connect_four(rows=3,columns=5,x_in_row=3)",
            same_number,
        ),
        ("mancala", {}, "mancala", mancala_action),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_random_games_agree_with_open_spiel(name, options, peer, translate):
    game, peer, rng = ladder.game(name, **options), reference.open_spiel().load_game(peer), random.Random(0)
    compared = 0
    for _ in range(300):
        theirs, state, player, value = peer.new_initial_state(), game.start, 0, None
        while value is None and not theirs.is_terminal():
            moves = game.legal_moves(state, player)
            assert (player, sorted(translate(theirs, m) for m in moves)) == (
                theirs.current_player(),
                theirs.legal_actions(),
            )
            move = rng.choice(moves)
            theirs.apply_action(translate(theirs, move))
            state, player, value = reference.step(game, state, player, move)
        while name == "dots_and_boxes" and not theirs.is_terminal():  # it plays on after the third box
            theirs.apply_action(theirs.legal_actions()[0])
        if value is None:  # its Go also stops when a board repeats
            assert name == "go"
        else:
            assert (theirs.is_terminal(), theirs.returns()[0]) == (True, value)
            compared += 1
    assert compared > 280


def owners(stack):
    return tuple(stack >> 5 + depth & 1 for depth in range(stack & 31))


def othello_grid(state, player, size=6):
    sides = ((player, state[0]), (1 - player, state[1]))
    cells = [
        next((owner for owner, discs in sides if discs >> cell & 1), None) for cell in range(size * size)
    ]
    return tuple(tuple(cells[row * size :][:size]) for row in range(size))


def proteus_position(state, player):
    mine, theirs, kinds, shapes, active, _ = state

    def layer(packed, cell):
        return next((k for k in range(3) if packed >> 9 * k + cell & 1), None)

    tiles = tuple(None if layer(kinds, c) is None else (layer(kinds, c), layer(shapes, c)) for c in range(9))
    sides = ((player, mine), (1 - player, theirs))
    pieces = tuple(
        next(((p, layer(b, c)) for p, b in sides if layer(b, c) is not None), None) for c in range(9)
    )
    return (
        tiles,
        pieces,
        tuple(next((s for s in range(3) if active >> 3 * k + s & 1), None) for k in range(3)),
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "decode"),
    [
        ("twenty_seven", lambda state, player: tuple(map(owners, state))),
        (
            "tak",
            lambda s, player: (tuple(map(owners, s[:9])), frozenset(c for c in range(9) if s[9] >> c & 1)),
        ),
        ("proteus", proteus_position),
        ("othello", othello_grid),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unsolved_games_agree_with_plain_rules_to_the_end(name, decode):
    """Their perft counts cover only the opening."""
    game, rng = ladder.game(name), random.Random(1)
    for _ in range(40):
        state, player, sequel = game.start, 0, ladder.NEXT
        while sequel == ladder.NEXT:
            played = [game.play(state, player, move) for move in game.legal_moves(state, player)]
            expected = getattr(reference, name)(decode(state, player), player)
            assert Counter((decode(after, 1 - player), then) for after, then in played) == Counter(expected)
            (state, sequel), player = rng.choice(played), 1 - player


@given(st.integers(1, 6), st.integers(1, 20), st.booleans(), st.randoms(use_true_random=True))
def test_mancala_agrees_with_sowing_one_seed_at_a_time(pits, seeds, empty_capture, rng):
    def holes(mine, theirs):
        return [*mine.to_bytes(pits + 1, "little"), *theirs.to_bytes(pits + 1, "little")]

    game = ladder.game("mancala", pits=pits, seeds=seeds, empty_capture=empty_capture)
    state, sequel = game.start, ladder.NEXT
    assert holes(*state) == [*[seeds] * pits, 0] * 2
    while sequel in (ladder.NEXT, ladder.AGAIN):
        before, legal = holes(*state), game.legal_moves(state, 0)
        assert legal == [pit for pit in range(pits) if before[pit]]
        state, sequel = game.play(state, 0, pit := rng.choice(legal))
        after = holes(*state) if sequel == ladder.AGAIN else holes(*reversed(state))
        assert (after, sequel) == reference.sow(before, pit, empty_capture)


@pytest.mark.parametrize(("pits", "values"), KALAH.items())
def test_small_mancala_has_its_published_values(pits, values):
    games = [ladder.game("mancala", pits=pits, seeds=n + 1, empty_capture=True) for n in range(len(values))]
    assert "".join("DWL"[max(reference.minimax(game, -1).values())] for game in games) == values


@pytest.mark.parametrize(("rows", "columns"), CONNECT_FOUR_STATES)
def test_small_connect_four_has_its_published_states_and_values(rows, columns):
    game = ladder.game("connect_four", rows=rows, columns=columns)
    solution = ladder.solve(dataclasses.replace(game, compile=rows * columns > 12))
    assert (solution.states, solution.value) == (CONNECT_FOUR_STATES[rows, columns], 0)


def test_the_second_player_wins_the_smallest_othello():
    assert ladder.solve(ladder.game("othello", size=4)).value == -1


@pytest.mark.parametrize(
    ("name", "options", "moves", "title", "picture"),
    [
        (
            "connect_four",
            {"rows": 2, "columns": 4},
            "b b d",
            "Connect Four 4x2",
            "2 . O . .|1 . X . X|  a b c d",
        ),
        ("othello", {"size": 4}, "a3 a4", "Othello 4x4", "4 O . . .|3 X O X .|2 . X O .|1 . . . .|  a b c d"),
        (
            "mancala",
            {"pits": 3, "seeds": 2},
            "a b a",
            "Mancala 3x2",
            "O [ 2]  0  0  2|        1  4  3 [ 0] X|        a  b  c",
        ),
    ],
)
def test_well_known_games_are_drawn_and_named(name, options, moves, title, picture):
    game = ladder.game(name, **options)
    assert (game.name, ladder.position(game, *moves.split()).picture.splitlines()) == (
        title,
        picture.split("|"),
    )


@pytest.mark.parametrize("name", ladder.GAMES)
def test_a_game_pickles_with_its_rules(name):
    game = ladder.game(name, cap=9)
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(game))))
    assert fingerprint(copy) == fingerprint(game)
    assert repr(ladder.position(copy)) == repr(ladder.position(game))


@pytest.mark.parametrize(
    ("name", "length", "branching"), [("martian_tic_tac_toe", 42.5, 9.36), ("27", 21.8, 5.8)]
)
def test_random_play_matches_another_program(name, length, branching):
    size = ladder.survey(ladder.game(name), 3000)
    assert (size.length, size.branching) == pytest.approx((length, branching), rel=0.04)


def test_survey_counts_the_orders_of_a_game_with_fixed_choices():
    size = ladder.survey(ladder.game("sim", cap=4), 10)
    assert (size.length, size.branching, 10**size.log_orders) == pytest.approx((4, 13.5, 15 * 14 * 13 * 12))


@pytest.mark.slow
def test_merging_symmetries_keeps_the_game():
    plain, merged = (
        ladder.game("martian_tic_tac_toe", merge_symmetries=each, cap=7) for each in (False, True)
    )
    assert ladder.perft(merged, 7) == ladder.perft(plain, 7)
    assert 7 < ladder.solve(plain).states / ladder.solve(merged).states < 8


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("chess", {}, "Choose from tic_tac_toe"),
        (["hex"], {}, "There is no game"),
        ("claustrophobia", {}, "not known"),
        ("chessline", {}, "not known"),
        ("hex", {"komi": 1}, "no option 'komi'. It takes size, swap, cap"),
        ("hex", {"size": 8}, "limit is 7"),
        ("hex", {"swap": "no"}, "True or False"),
        ("go", {"komi": np.nan}, "komi must be a number"),
        ("traffic_lights", {"width": 5}, "limit is 4"),
        ("connect_four", {"rows": 8, "columns": 8}, "limit is 63"),
        ("connect_four", {"line": 8}, "limit is 7"),
        ("othello", {"size": 8}, "must be 4 or 6, not 8"),
        ("mancala", {"pits": 7}, "limit is 6"),
        ("mancala", {"seeds": 21}, "limit is 20"),
        ("mancala", {"empty_capture": "no"}, "True or False"),
        ("dao", {"cap": 0}, "cap must be at least 1"),
        ("dao", {"cap": 10_001}, "limit is 10,000"),
    ],
)
def test_bad_options_are_refused(name, options, message):
    with pytest.raises(ValueError, match=message):
        ladder.game(name, **options)
