"""A person against UCT."""

import io
import subprocess
import sys

import pytest

from gamesbook import ladder

TIC_TAC_TOE = ladder.game("tic_tac_toe")


@pytest.fixture
def typing(monkeypatch):
    return lambda *lines: monkeypatch.setattr(
        sys, "stdin", io.StringIO("".join(f"{each}\n" for each in lines))
    )


def test_uct_punishes_a_blunder(typing, capsys):
    typing("c2")  # instead of c1
    last = ladder.play(ladder.position(TIC_TAC_TOE, "a1", "b2", "a2", "a3"), 500, 0)
    assert (last.result, last.history[-1]) == (-1, ladder.position(TIC_TAC_TOE, "c1").history[0])
    assert capsys.readouterr().out.endswith(f"{last.picture}\nUCT wins.\n")


def test_the_second_player_may_win(typing, capsys):
    typing(" C1 ")
    last = ladder.play(ladder.position(TIC_TAC_TOE, "a1", "b2", "a2", "a3", "c2"), player=1)
    assert last.result == -1
    assert capsys.readouterr().out.endswith("You win.\n")


def test_slips_and_commands_make_no_move(typing, capsys):
    typing("undo", "z9", "", "4", "rules", "a1", "a1", "undo", "hint", "QUIT", "b2")
    assert ladder.play(TIC_TAC_TOE, 5000, 0).history == ()
    out = capsys.readouterr().out
    assert out.count("is not one of the moves") == 4
    assert "You have not moved yet." in out
    assert "UCT would play b2" in out
    assert TIC_TAC_TOE.description[:40] in out


def test_a_game_goes_on_from_where_the_input_ended(typing):
    typing("b2")
    left = ladder.play(TIC_TAC_TOE, 100, 0)
    typing(next(iter(left.moves.values())))
    assert ladder.play(left, 100, 0).history[:3] == (*left.history, next(iter(left.moves)))


@pytest.mark.slow
def test_dice_roll_themselves_and_a_seed_repeats_them(typing, capsys):
    histories = []
    for seed in (1, 1, 2):
        typing(*["roll"] * 200)
        histories.append((last := ladder.play(ladder.game("pig", target=30), 20, seed)).history)
        assert last.result in (1, -1)
    assert histories[0] == histories[1] != histories[2]
    assert "You roll: " in capsys.readouterr().out


@pytest.mark.slow
def test_the_command_plays_a_game_with_options():
    words = ["play", "hex", "--options", "size=2", "--second", "--seed", "1"]
    done = subprocess.run(
        [sys.executable, "-m", "gamesbook", *words], input="a1\nb1\na2\nb2\n", capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("Hex 2x2: you are the second player.")
    assert done.stdout.endswith("UCT wins.\n")
