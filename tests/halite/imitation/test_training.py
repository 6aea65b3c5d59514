"""The network, and a tiny run of training from the command to the ONNX file."""

import shutil

import numpy as np
import pandas as pd
import pytest
from reports import assert_reads_cleanly, text_of
from typer.testing import CliRunner

from gamesbook import cli, halite
from gamesbook.halite.imitation import Policy, Recipe, agreement, planes, train, training
from gamesbook.halite.imitation.lessons import read_lessons, split
from gamesbook.publishing import running

pytestmark = pytest.mark.usefixtures("torch")
TINY = Recipe(boards=2560, width=8, batch=32, learning_rate=0.01)


@pytest.fixture(scope="module")
def run(torch, replays, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    options = [
        "--team",
        "Teacher",
        "--boards",
        "2560",
        "--width",
        "8",
        "--batch",
        "32",
        "--learning-rate",
        "0.01",
    ]
    done = CliRunner().invoke(
        cli.app, ["train", str(replays), "--out", str(out), *options], catch_exceptions=False
    )
    assert done.output.startswith(f"Wrote {out / 'model.onnx'}, which predicts")
    return out


@pytest.fixture(scope="module")
def games(replays):
    return split(read_lessons(replays, team="Teacher"))


@pytest.mark.slow
def test_a_tiny_network_learns_to_copy_the_miner(run):
    curve, card = pd.read_csv(run / "curve.csv"), Policy(run).card
    assert curve.loss.iloc[-1] < 0.7 * curve.loss.iloc[0]
    shares = agreement.accuracy(agreement.with_baseline(pd.DataFrame(card["test"])))
    assert shares["Network"] > shares["Commonest move"] + 0.15
    assert card["games"] == {"training": 6, "validation": 1, "test": 1}


@pytest.mark.slow
def test_onnx_gives_the_output_of_pytorch_at_every_cell(torch, run):
    from gamesbook.halite.imitation.network import UNet

    network = UNet(width=8).eval()
    network.load_state_dict(torch.load(run / "checkpoint.pt")["network"])
    game = halite.play([halite.miner_agent()] * 4, episode_steps=30)
    images = np.stack([planes(game[29], seat, game[28]) for seat in range(3)])
    expected = network(torch.from_numpy(images)).detach().numpy()
    assert expected.shape == (3 * 441, 5)
    np.testing.assert_allclose(Policy(run).logits(images, np.arange(3 * 441)), expected, atol=1e-4)
    assert str(training.__file__).split("gamesbook")[0].encode() not in (run / "model.onnx").read_bytes()


@pytest.mark.slow
def test_the_new_model_plays(run):
    game = halite.play([halite.imitation_agent(run, pure=True), halite.random_agent()], episode_steps=60)
    assert not game.faults
    assert halite.statistics(game).query("seat == 0").mined.iloc[-1] > 1000


@pytest.mark.slow
def test_an_interrupted_run_resumes_to_the_same_weights(torch, games, tmp_path, monkeypatch):
    recipe, pace = Recipe(boards=192, width=8, batch=32, block="efficient"), Recipe.pace
    whole = training.learn(games, tmp_path / "whole", recipe).network.state_dict()

    def interrupt(self, seen):
        if seen == 96:
            raise KeyboardInterrupt
        return pace(self, seen)

    with monkeypatch.context() as patch:
        patch.setattr(Recipe, "pace", interrupt)
        with pytest.raises(KeyboardInterrupt):
            training.learn(games, tmp_path / "broken", recipe)
    assert pd.read_csv(tmp_path / "broken/curve.csv").boards.tolist() == [32, 64, 96]
    resumed = training.learn(games, tmp_path / "broken", recipe).network.state_dict()
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


@pytest.mark.slow
def test_a_run_is_never_overwritten_by_another(torch, run, replays, tmp_path):
    out, model = shutil.copytree(run, tmp_path / "run"), (run / "model.onnx").read_bytes()

    def refused(message, recipe=TINY, team="Teacher"):
        with pytest.raises(ValueError, match=message):
            train(replays, out, recipe, team=team)

    refused("width 8, not 32", Recipe())
    refused("games and teacher", team="Other")
    refused("2,560 boards already", Recipe(boards=64, width=8, batch=32, learning_rate=0.01))
    torch.save({"format": 2}, out / "checkpoint.pt")
    refused("format 2.*Upgrade")
    for content in (b"", b"notes", (run / "checkpoint.pt").read_bytes()[:5000]):
        (out / "checkpoint.pt").write_bytes(content)
        refused("damaged")
    (out / "checkpoint.pt").unlink()
    refused("no checkpoint")
    assert (out / "model.onnx").read_bytes() == model


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"boards": 0}, "boards must be at least 1"),
        ({"batch": 48}, "multiple of 32"),
        ({"block": "vit"}, "Choose plain or efficient"),
        ({"learning_rate": float("nan")}, "above 0"),
        ({"width": 10_000}, "limit is 256"),
    ],
)
def test_a_bad_recipe_is_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        Recipe(**settings)


def test_a_missing_device_or_package_is_named_before_any_game_is_read(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="cannot use the device 'cuda:99'"):
        train("nowhere", tmp_path, device="cuda:99")
    monkeypatch.setattr(training, "find_spec", lambda name: None)
    with pytest.raises(ValueError, match=r"needs torch.*\[train\]"):
        train("nowhere", tmp_path)


@pytest.mark.parametrize("block", ["plain", "efficient"])
def test_the_network_wraps_around_the_torus_and_learns_as_with_pytorchs_own_padding(torch, block):
    from gamesbook.halite.imitation.network import UNet

    torch.manual_seed(0)
    network, images = UNet(block, 8).double(), torch.randn(2, 21, 21, 93, dtype=torch.float64)
    shifted = network(images.roll((3, -6), (1, 2))).reshape(2, 21, 21, 5)
    torch.testing.assert_close(shifted, network(images).reshape(2, 21, 21, 5).roll((3, -6), (1, 2)))
    cells = torch.tensor([0, 20, 440, 441 + 210])
    torch.testing.assert_close(network(images, cells), network(images)[cells])
    quick, plain = (
        torch.autograd.grad(network.train(mode)(images, cells).square().sum(), list(network.parameters()))
        for mode in (True, False)
    )
    torch.testing.assert_close(quick, plain)


def test_muon_steps_as_pytorchs_does_on_a_matrix(torch):
    from gamesbook.halite.imitation.muon import Muon

    torch.manual_seed(0)
    ours, theirs = (torch.zeros(24, 16, requires_grad=True) for _ in range(2))
    optimisers = (
        Muon([ours], 0.1, 0.05),
        torch.optim.Muon([theirs], 0.1, 0.05, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(3):
        ours.grad = torch.randn(24, 16)
        theirs.grad = ours.grad.clone()
        for optimiser in optimisers:
            optimiser.step()
    assert (ours - theirs).norm() < 0.05 * theirs.norm()


def test_a_step_in_bfloat16_has_nearly_the_loss_of_one_in_float32(games, tmp_path):
    losses = [
        training.learn(
            games, tmp_path / precision, Recipe(64, width=8, batch=32, precision=precision), "cpu"
        ).curve
        for precision in ("float32", "bfloat16")
    ]
    assert losses[1][-1]["loss"] == pytest.approx(losses[0][-1]["loss"], abs=0.02)
    with pytest.raises(ValueError, match="no precision 'half'"):
        Recipe(precision="half")


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_the_chapter_reports_on_a_readers_model_and_replay(run, replays, tmp_path):
    settings = {"model": run, "replay": replays / "0.json.gz", "seat": 1, "step": 0}
    (page,) = running.run("halite/imitation", settings, tmp_path)
    assert_reads_cleanly([page])
    share = agreement.accuracy(pd.DataFrame(Policy(run).card["test"]))["Network"]
    assert f"Yours predicts {share:.0%}" in text_of(page)
    assert "2,560 boards from 6 games" in text_of(page)
