"""Tiny runs of the lessons and of self-play, from the command to the ONNX file."""

import shutil
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from reports import assert_reads_cleanly, text_of
from typer.testing import CliRunner

from gamesbook import cli, halite
from gamesbook.halite import selfplay
from gamesbook.halite.selfplay import Player, Practice, Schooling
from gamesbook.publishing import running

pytestmark = [pytest.mark.usefixtures("torch"), pytest.mark.xdist_group("selfplay")]
TINY = Practice(boards=1200, tables=2, exams=1, exam_games=2)


def command(*words):
    return CliRunner().invoke(cli.app, list(map(str, words)), catch_exceptions=False).output


@pytest.fixture(scope="module")
def pupil(torch, replays, tmp_path_factory):
    out = tmp_path_factory.mktemp("pupil")
    options = [
        "--team",
        "Teacher",
        "--boards",
        "12000",
        "--width",
        "8",
        "--rule-games",
        "3",
        "--learning-rate",
        "0.02",
    ]
    assert "validation games: rule bot" in command("teach", replays, "--out", out, *options)
    return out


@pytest.fixture(scope="module")
def run(pupil, tmp_path_factory):
    out = tmp_path_factory.mktemp("player")
    options = ["--boards", "1200", "--tables", "2", "--exams", "1", "--exam-games", "2"]
    assert "After 1,200 boards it finished ahead" in command(
        "selfplay", "--start", pupil, "--out", out, *options
    )
    return out


def coach(torch, recipe, start=selfplay.PUPIL):
    from gamesbook.halite.selfplay.coach import Coach
    from gamesbook.halite.selfplay.network import actor_of

    return Coach(recipe, torch.device("cpu"), actor_of(Player(start)))


@pytest.mark.slow
def test_a_tiny_pupil_learns_from_both_teachers(pupil):
    card = Player(pupil).card
    assert card["styles"] == list(selfplay.STYLES)
    assert [games["training"] for games in card["games"]] == [1, 6]
    assert min(card["curve"][style][-1] for style in ("rule bot", "teacher")) > 0.35  # guessing gets a fifth


@pytest.mark.slow
def test_onnx_gives_the_scores_of_the_trained_network(torch, run, pupil):
    from gamesbook.halite.selfplay.network import Actor, actor_of
    from gamesbook.halite.selfplay.seas import Seas
    from gamesbook.halite.selfplay.senses import Senses

    weights = torch.load(run / "checkpoint.pt")["networks"]
    actor, player = Actor(8, 1), Player(run)
    actor.load_state_dict({name[2:]: each for name, each in weights.items() if name.startswith("0.")})
    torch.testing.assert_close(actor_of(player).state_dict(), actor.state_dict(), atol=0, rtol=0)
    assert not torch.equal(actor.go.weight, actor_of(Player(pupil)).go.weight)
    for state in list(halite.play([halite.miner_agent()] * 4, episode_steps=80))[::13]:
        units = (seas := Seas.of([state])).units()
        expected = actor(Senses()(seas, units), 0 * units.cell).detach()
        by_place = dict(
            zip(zip(units.is_ship.tolist(), units.cell.tolist(), strict=True), expected, strict=True)
        )
        places = [*((1, cell) for cell in state.ships(2)), *((0, cell) for cell in state.yards(2))]
        np.testing.assert_allclose(
            np.vstack(player.scores(state, 2)), [by_place[each] for each in places], atol=1e-3
        )
    assert selfplay.__file__.split("gamesbook")[0].encode() not in player.model


@pytest.mark.slow
def test_an_interrupted_run_resumes_to_the_same_weights(torch, run, pupil, tmp_path, monkeypatch):
    broken, resumed = (coach(torch, replace(TINY, exams=0), pupil) for _ in range(2))
    learn = broken.learn

    def interrupt(rng):
        measures = learn(rng)
        if broken.rounds == 22:  # by now a game has been replaced, and both networks have learnt
            raise KeyboardInterrupt
        return measures

    monkeypatch.setattr(broken, "learn", interrupt)
    with pytest.raises(KeyboardInterrupt):
        broken.run(tmp_path / "broken", "pupil")
    assert pd.read_csv(tmp_path / "broken/curve.csv").boards.iloc[-1] == 880
    resumed.run(tmp_path / "broken", "pupil")
    whole = torch.load(run / "checkpoint.pt")["networks"]
    torch.testing.assert_close(resumed.networks.state_dict(), whole, atol=0, rtol=0)
    assert not torch.equal(resumed.actor.go.weight, resumed.pupil.go.weight)


@pytest.mark.slow
def test_the_rule_bots_play_the_game_that_the_learners_see(torch):
    from gamesbook.halite.selfplay.seas import Seas

    learner = coach(torch, replace(TINY, sparring=1))
    for number in range(12):  # past the end of the shorter game
        learner._play(np.random.default_rng(number), torch.Generator().manual_seed(number))
        expected = Seas.of([learner.bouts[table].state for table in range(2)])
        torch.testing.assert_close(learner.seas, expected, atol=0, rtol=0)
    assert not coach(torch, replace(TINY, sparring=1, partner="pupil")).bouts


@pytest.mark.slow
def test_a_model_and_a_checkpoint_of_version_1_play_and_go_on(torch, tmp_path, monkeypatch):
    from gamesbook.halite.selfplay.seas import Seas

    start = shutil.copytree(Path(__file__).parent / "first", tmp_path / "run") / "pupil.onnx"
    state = halite.State.arrange([(0, 220, 60), (1, 221, 0)], [(0, 224)], {220: 400}, step=100)
    (ship,), _ = Player(start, "teacher").scores(state, 0)
    np.testing.assert_allclose(ship, [0.765, -0.728, -1.632, -0.728, -0.533, -11.432, 1.055], atol=1e-3)
    recipe = Practice(1240, 0, "rule bot", 2, 0.75, "rule bot", 0.5, 0.8, 0.33, 1, 2, 0.001)
    learner = coach(torch, recipe, start)
    monkeypatch.setattr(learner, "review", lambda out: {})  # an exam is slow
    learner.run(start.parent, sha256(start.read_bytes()).hexdigest())
    assert (len(learner.curve), learner.exams[0]["boards"]) == (31, 1200)
    torch.testing.assert_close(learner.seas, Seas.of([bout.state for bout in learner.bouts.values()]))


def test_a_step_makes_a_move_that_gained_likelier_and_stops_at_the_clip(torch):
    from gamesbook.halite.selfplay.coach import PARTNER, Played
    from gamesbook.halite.selfplay.senses import Sights

    learner = coach(torch, replace(TINY, pull=0))
    with torch.no_grad():
        played, *_ = learner._play(np.random.default_rng(0), torch.Generator().manual_seed(0))
    played = Played(*(part[played.role != PARTNER] for part in played))
    gain = 100.0 * (played.order == halite.Move.STAY)

    def staying():
        return learner.ask(learner.actor, Sights(*played[:2]), 0 * played.role)[:, :5].softmax(1)[:, 0].mean()

    before, (loss, health) = staying(), learner._loss(played, gain)
    assert health["drift"].item() == pytest.approx(0, abs=1e-6)
    learner.descend(learner.actor, loss)
    assert staying() > before
    # Every move is now far past the clip, on the side that its gain asks for.
    stale = played._replace(chance=played.chance - (gain - gain.mean()).sign())
    slopes = [
        torch.autograd.grad(learner._loss(each, gain)[0], learner.actor.go.weight)[0]
        for each in (played, stale)
    ]
    assert slopes[1].norm() < 0.01 * slopes[0].norm()


@pytest.mark.slow
def test_a_run_is_never_overwritten_by_another(torch, run, pupil, tmp_path):
    out, model = shutil.copytree(run, tmp_path / "run"), (run / "model.onnx").read_bytes()

    def refused(message, recipe=TINY, start=pupil):
        with pytest.raises(ValueError, match=message):
            selfplay.train(out, recipe, start=start)

    refused("tables 2, not 4", replace(TINY, tables=4, boards=4000))
    refused("another model to start from", start=None)
    refused("1,200 boards already", replace(TINY, boards=840))
    torch.save({"format": 2}, out / "checkpoint.pt")
    refused("format 2.*Upgrade")
    (out / "checkpoint.pt").unlink()
    refused("no checkpoint")
    assert (out / "model.onnx").read_bytes() == model


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        (Practice, {"tables": 1}, "at least 2"),
        (Practice, {"style": "pirate"}, "Choose rule bot or"),
        (Practice, {"pull": float("nan")}, "pull"),
        (Practice, {"boards": 15_000}, "only the critic learns from the first 19,200"),
        (Practice, {"spite": 2}, "from 0 to 1"),
        (Schooling, {"rule_games": 2}, "at least 3"),
    ],
)
def test_a_bad_recipe_is_refused(kind, settings, message):
    with pytest.raises(ValueError, match=message):
        kind(**settings)


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_the_chapter_reports_on_a_readers_model(run, tmp_path):
    (page,) = running.run("halite/selfplay", {"player": run}, tmp_path)
    assert_reads_cleanly([page])
    assert "Those figures are for the book" in text_of(page)
    assert pd.read_csv(tmp_path / "tables/halite-selfplay-exams.csv").boards.tolist() == [1200]
