"""The rule bot's four models, fitted on the games of Tom Van de Wiele, who won in 2020.

Every fifth game is held out. Each function returns the coefficients, and figures from the held-out games.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score

from gamesbook._core.jobs import progress
from gamesbook.halite.bots.rule import forecast, prediction, spawning, traps
from gamesbook.halite.bots.rule.view import View
from gamesbook.halite.engine.board import SPAWN_COST, Floats
from gamesbook.halite.engine.kernels import SHIP_ID, SHIP_OWNER
from gamesbook.halite.replays.reading import read_replay
from gamesbook.halite.replays.replay import Replay

Fit = tuple[pd.DataFrame, dict[str, Any]]
Examples = Iterator[tuple[Any, Any]]
HOLD_OUT = 5
_SOON = 8  # turns; the champion often waits a few for the right yard to be free


def spawning_examples(game: Replay) -> Examples:
    """Yield the features at each third turn when the champion could pay for a ship, and whether he soon did."""
    if (seat := game.champion) is None:
        raise ValueError("The spawning model needs files of the champion's games, which name his seat.")
    ids = np.where(game.units[:, SHIP_OWNER] == seat, game.units[:, SHIP_ID], 0).max(axis=1)
    newest = np.maximum.accumulate(ids)
    for step in np.flatnonzero(game.banks[:-_SOON, seat] >= SPAWN_COST)[::3]:
        view = View(game[step], seat)
        if len(view.yards):
            yield spawning.describe(view), newest[step + _SOON] > newest[step]


def forecast_examples(game: Replay) -> Examples:
    """Yield the features of all seats at steps from 300 on, with their banks then and at the end."""
    if len(game) == 400 and game.banks.shape[1] == 4 and not game.faults:
        for step in range(300, 390, 20):
            features = forecast.describe(game[step], View(game[step], 0).homes)
            yield features, game.banks[[step, -1]]


def move_examples(game: Replay) -> Examples:
    """Yield the features [move, feature] of every ship at every fortieth turn, and the move that it made."""
    for step in range(20, len(game) - 1, 40):
        predictor = prediction.Predictor(np.zeros(len(prediction.FEATURES)), game.banks.shape[1])
        predictor.observe(View(game[step - 1], 0))
        predictor.observe(view := View(game[step], 0))
        made = game.orders(step).moves[view.afloat]
        yield from zip(predictor.features[made < 5], made[made < 5], strict=True)


def trap_examples(game: Replay) -> Examples:
    """Yield the features of each loaded ship's move at every twelfth turn, and whether it was soon sunk."""
    for step in range(12, len(game) - 30, 12):
        state, later, moves = game[step], game[step + traps.HORIZON], game.orders(step).moves
        for seat in np.flatnonzero(later.active).tolist():
            view = View(state, seat)
            made = 5 * np.arange(len(view.ships)) + moves[view.ships] % 5
            cells, loads = (options[made] for options in traps.after_moves(view))
            sunk = (state.ship_id[view.ships, None] != later.ship_id[later.ship_id > 0]).all(axis=1)
            converted = later.yard_owner[view.ships] == seat
            keep = (loads > 0) & (view.home[cells] > 0) & ~(sunk & converted)
            yield from zip(traps.describe(view, cells, loads)[keep], sunk[keep], strict=True)


def fit_traps(files: Sequence[Path]) -> Fit:
    """Fit the logistic model of whether a loaded ship, of any player, is sunk within a few turns."""
    (x, y), (test_x, test_y), split = _split(files, trap_examples)
    weights = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(x, y).coef_[0]
    return _table(traps.FEATURES, weights), split | {
        "auc": float(roc_auc_score(test_y, test_x @ weights)),
        "sunk": float(test_y.mean()),
    }


def fit_spawning(files: Sequence[Path]) -> Fit:
    """Fit the logistic model of whether the champion buys a ship."""
    (x, y), (test_x, test_y), split = _split(files, spawning_examples)
    weights = LogisticRegression(fit_intercept=False, max_iter=1000, tol=1e-8).fit(x, y).coef_[0]
    return _table(spawning.FEATURES, weights), split | {
        "accuracy": float(((test_x @ weights > 0) == test_y).mean()),
        "commonest": float((test_y == (y.mean() > 0.5)).mean()),
    }


def fit_forecast(files: Sequence[Path]) -> Fit:
    """Fit the regression of what each seat has still to bank."""
    (x, banks), (test_x, test_banks), split = _split(files, forecast_examples)
    gains = (banks[:, 1] - banks[:, 0]).ravel()
    weights = LinearRegression(fit_intercept=False).fit(x.reshape(len(gains), -1), gains).coef_
    now, final = test_banks[:, 0], test_banks[:, 1]
    expected = now + test_x @ weights
    # The baseline adds to each bank the mean gain for the time left.
    time = forecast.FEATURES.index("time")
    plain = now + test_x[..., time] * gains.sum() / x[..., time].sum()
    return _table(forecast.FEATURES, weights), split | {
        "error": float(np.abs(expected - final).mean()),
        "error_by_bank": float(np.abs(plain - final).mean()),
        "winner": float((expected.argmax(axis=1) == final.argmax(axis=1)).mean()),
        "winner_by_bank": float((now.argmax(axis=1) == final.argmax(axis=1)).mean()),
    }


def fit_moves(files: Sequence[Path]) -> Fit:
    """Fit the logit of the moves of all players' ships."""
    (x, y), (test_x, test_y), split = _split(files, move_examples)
    flat, chosen = x.reshape(-1, x.shape[-1]), x[np.arange(len(y)), y].sum(axis=0)

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax((flat @ weights).reshape(-1, 5), axis=1)
        gradient = np.exp(logs).ravel() @ flat - chosen + weights
        return (weights @ weights / 2 - logs[np.arange(len(y)), y].sum()) / len(y), gradient / len(y)

    weights = minimize(loss, np.zeros(x.shape[-1]), jac=True, method="L-BFGS-B").x
    return _table(prediction.FEATURES, weights), split | {
        "accuracy": float(((test_x @ weights).argmax(axis=1) == test_y).mean()),
        "commonest": float((test_y == np.bincount(y).argmax()).mean()),
    }


def _split(files: Sequence[Path], examples: Callable[[Replay], Examples]) -> tuple[Any, Any, dict[str, Any]]:
    """Return the inputs and outcomes for training, the same for testing, and their numbers."""
    training: list[Any] = []
    testing: list[Any] = []
    for number, file in enumerate(progress(files, "Reading games")):
        (training if number % HOLD_OUT else testing).extend(examples(read_replay(file)))
    if not training or not testing:
        raise ValueError(f"{len(files)} games are too few to fit and test a model. Give more full games.")
    sizes = {"games": len(files), "held_out_games": len(files[::HOLD_OUT]), "held_out_examples": len(testing)}
    train, test = ([np.array(column) for column in zip(*rows, strict=True)] for rows in (training, testing))
    return train, test, sizes


def _table(features: Sequence[str], weights: Floats) -> pd.DataFrame:
    return pd.DataFrame({"feature": features, "coefficient": weights.round(4)})
