"""How often a predictor names the move that the teacher made."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from gamesbook._core.jobs import progress
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.navigation import assign_moves
from gamesbook.halite.engine.board import Ints, Move
from gamesbook.halite.imitation.lessons import Lesson
from gamesbook.halite.imitation.policy import Policy
from gamesbook.halite.replays.replay import Replay

PHASE = 50  # steps
ONE_VIEW, NETWORK, ASSIGNED = "Network, one view", "Network", "Network, with no collisions"
COLUMNS = ["predictor", "phase", "made", "predicted", "moves"]

# For each turn of a game and seat, by predictor: the move of each of ``state.ships(seat)``.
Predictions = Callable[[Replay, int], Iterator[dict[str, Ints]]]


def by_network(policy: Policy) -> Predictions:
    """Predict the likeliest move in the first view, the same over all views, and the moves that a bot would assign."""

    def predict(game: Replay, seat: int) -> Iterator[dict[str, Ints]]:
        for step in range(len(game) - 1):
            ships = game[step].ships(seat)
            logits = policy.by_view(game[step], seat, game[step - 1] if step else None, ships)
            mean = logits.mean(axis=0)
            yield {
                ONE_VIEW: logits[0].argmax(1),
                NETWORK: mean.argmax(1),
                ASSIGNED: assign_moves(ships, -mean),
            }

    return predict


def by_bot(bot: Bot, name: str) -> Predictions:
    """Predict what a `bot` would do in the teacher's seat, having watched the game so far."""

    def predict(game: Replay, seat: int) -> Iterator[dict[str, Ints]]:
        player = bot.seated(game[0], seat)
        for state in game:
            yield {name: player.act(state).moves[state.ships(seat)]}

    return predict


def tally(lessons: Sequence[Lesson], predictions: Predictions) -> pd.DataFrame:
    """Count the teacher's ``moves`` by ``predictor``, ``phase`` (its first step), move ``made`` and move ``predicted``.

    A ship that the teacher converts is left out.
    """
    counts: Counter[tuple[Any, ...]] = Counter()
    for lesson in progress(lessons, "Testing"):
        game = lesson.replay()
        for step, guesses in zip(range(lesson.steps[-1] + 1), predictions(game, lesson.seat), strict=False):
            made = game.orders(step).moves[game[step].ships(lesson.seat)]
            for name, predicted in guesses.items():
                pairs = np.stack([made, predicted], axis=1)[made != Move.CONVERT].tolist()
                counts.update((name, step // PHASE * PHASE, *pair) for pair in pairs)
    return pd.DataFrame([(*key, moves) for key, moves in sorted(counts.items())], columns=COLUMNS)


def accuracy(counts: pd.DataFrame, *by: str) -> "pd.Series[float]":
    """Return the share of moves that each predictor got right, within the groups `by` other columns of a `tally`."""
    right = counts.assign(right=counts["moves"] * (counts["made"] == counts["predicted"]))
    sums = right.groupby(["predictor", *by])[["right", "moves"]].sum()
    return sums["right"] / sums["moves"]


def with_baseline(counts: pd.DataFrame) -> pd.DataFrame:
    """Return a `tally` with one more predictor, which always names the commonest move."""
    own = counts[counts["predictor"] == counts["predictor"].iloc[0]]
    commonest = own.groupby("made")["moves"].sum().idxmax()
    return pd.concat([counts, own.assign(predictor="Commonest move", predicted=commonest)], ignore_index=True)
