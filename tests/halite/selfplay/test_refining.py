"""The leans, and the evolution strategy that learns them."""

import json
import math
import shutil
from pathlib import Path
from types import SimpleNamespace

import joblib
import numpy as np
import pytest
from typer.testing import CliRunner

from gamesbook import cli, halite
from gamesbook.halite import selfplay
from gamesbook.halite.selfplay import Player

pytestmark = [pytest.mark.usefixtures("torch"), pytest.mark.xdist_group("selfplay")]
FIRST = Path(__file__).parent / "first"


@pytest.fixture
def evolution(torch):
    from gamesbook.halite.selfplay import evolution

    return evolution


@pytest.fixture
def bowl(evolution, monkeypatch):
    """Replace the games by banks that fall off from known best leans, and return those in spreads."""
    spreads = np.array(list(evolution.SPREADS.values()))
    best = np.resize([1.5, -1, 0], len(spreads))

    def banks(game, trial, leans):
        shift, seed, _ = game
        luck = np.random.default_rng(seed).normal(0, 0.1, 2)
        misses = [(((leans + sign * shift) / spreads - best) ** 2).sum() for sign in (1, -1)]
        return [*(10**7 * np.exp(luck - 0.01 * np.array(misses))).astype(int).tolist(), 20_000, 20_000]

    monkeypatch.setattr(evolution, "_banks", banks)
    monkeypatch.setattr(evolution, "export", lambda *_, **__: SimpleNamespace(SerializeToString=bytes))
    with joblib.parallel_config(n_jobs=1):
        yield best


def test_a_lean_adds_its_weight_times_its_senses_to_its_orders(torch):
    from gamesbook.halite.selfplay.leans import SPREADS, Leans
    from gamesbook.halite.selfplay.senses import BY_MOVE, OWN, Sights

    generator = torch.Generator().manual_seed(0)
    sights = Sights(
        *(torch.rand(3, *shape, generator=generator) for shape in ([len(OWN)], [5, len(BY_MOVE)]))
    )
    expected, weights = torch.zeros(3, 7), {name: 1.0 + place for place, name in enumerate(SPREADS)}
    for name, weight in weights.items():
        kind, _, senses = name.partition(": ")
        for order in range(5) if kind == "move" else [selfplay.ORDERS.index(kind)]:
            seen = dict(zip(OWN, sights.own.T, strict=True))
            seen |= zip(BY_MOVE, sights.moves[:, order if order < 5 else 0].T, strict=True)
            expected[:, order] += weight * math.prod(seen[each] for each in senses.split(" x ") if each)
    torch.testing.assert_close(Leans(weights)(sights), expected)


@pytest.mark.slow
def test_the_command_finds_known_best_leans_and_its_model_holds_them(torch, evolution, bowl, tmp_path):
    from gamesbook.halite.selfplay.network import actor_of
    from gamesbook.halite.selfplay.seas import Seas
    from gamesbook.halite.selfplay.senses import Senses

    words = ["refine", "--out", tmp_path, "--start", selfplay.PRACTISED, "--games", 3190]
    assert (
        "after 3,200 games"
        in CliRunner().invoke(cli.app, list(map(str, words)), catch_exceptions=False).output
    )
    player, state = Player(tmp_path), halite.State.arrange([(0, 220, 60)], [], {220: 400}, step=100)
    found = np.divide(list(player.card["leans"].values()), list(evolution.SPREADS.values()))
    assert abs(found - bowl).max() < 0.3

    units = (seas := Seas.of([state])).units()
    expected = actor_of(player)(Senses()(seas, units), 0 * units.cell).detach()
    np.testing.assert_allclose(player.scores(state, 0)[0], expected, atol=1e-3)
    assert abs(Player(selfplay.PRACTISED).scores(state, 0)[0] - expected.numpy()).max() > 0.1


@pytest.mark.slow
def test_the_banks_of_a_real_game_come_in_the_order_of_the_shifts(evolution):
    from gamesbook.halite.selfplay.leans import Leans
    from gamesbook.halite.selfplay.network import actor_of, export

    actor, trial = actor_of(Player(selfplay.PRACTISED)), Player(selfplay.PRACTISED)
    actor.leans = Leans(dict.fromkeys(evolution.SPREADS, 0.0))
    trial.model = export(actor, open_leans=True).SerializeToString()
    # One copy plays as it was taught, and the other never moves.
    stay = np.array([50.0 * (name == "stay") for name in evolution.SPREADS])
    more, less, *others = evolution._banks((-stay, 1, ["rule bot", "less", "rule bot", "more"]), trial, stay)
    assert less < 5000 < min(more, *others)


@pytest.fixture
def cards(evolution, monkeypatch):
    """Skip the slow export, and keep the leans of each model that would have been written."""
    written = []
    monkeypatch.setattr(
        evolution, "write_model", lambda actor, *_: written.append(actor.leans.named) or FIRST / "pupil.onnx"
    )
    return written


def test_a_checkpoint_of_version_1_goes_on_as_an_unbroken_run(bowl, cards, tmp_path):
    shutil.copy(FIRST / "checkpoint.json", tmp_path)
    for out in (tmp_path, tmp_path / "whole"):
        selfplay.refine(out, 200, start=FIRST / "pupil.onnx", n_jobs=1)
    assert cards[0] == cards[1]
    assert any(cards[0].values())


def test_a_refinement_is_never_overwritten_by_another(bowl, cards, tmp_path):
    file = Path(shutil.copy(FIRST / "checkpoint.json", tmp_path))

    def refused(message, seed=0, start=FIRST / "pupil.onnx"):
        with pytest.raises(ValueError, match=message):
            selfplay.refine(tmp_path, 200, seed, start=start)

    refused("seed 0, not 1", seed=1)
    refused("other weights to start from", start=None)
    file.write_text(json.dumps(json.loads(file.read_text()) | {"course": [{"leans": [1]}]}))
    refused("damaged")
    file.rename(tmp_path / "model.onnx")
    refused("no checkpoint")
    assert not cards
