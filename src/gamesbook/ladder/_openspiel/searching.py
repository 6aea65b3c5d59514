"""UCT on OpenSpiel's own states. Both searches return each action tried, with its visits and half-points."""

import math
import random
from dataclasses import dataclass, field
from typing import Any

import pyspiel

from gamesbook.ladder._engine.halting import halted
from gamesbook.ladder._openspiel.rules import MOST_MOVES
from gamesbook.ladder.rules import Tried

_MEGABYTES = 1000


def scores_only_wins(game: Any) -> bool:
    """Tell whether a game's returns are just 1, 0 and -1, at its end."""
    kind = game.get_type()
    unit = game.max_utility() == 1 or kind.short_name == "maedn"  # which gives its bound for four players
    return bool(
        unit and kind.reward_model == pyspiel.GameType.RewardModel.TERMINAL and kind.short_name != "efg_game"
    )


def by_openspiel(game: Any, state: Any, iterations: int, exploration: float, seed: int) -> Tried:
    """Search by OpenSpiel's MCTSBot. Its rewards span 2, and it spends one simulation on the root itself."""
    for_tree, for_rollouts = seed % 2**31, ~(seed ^ seed >> 32) % 2**31  # the two must not run in step
    rollouts = pyspiel.RandomRolloutEvaluator(1, for_rollouts)
    bot = pyspiel.MCTSBot(game, rollouts, 2 * exploration, iterations + 1, _MEGABYTES, False, for_tree, False)
    tried = [child for child in bot.mcts_search(state).children if child.explore_count]
    # It seldom revisits a move that wins at once, and yet it plays that move.
    wins = [child for child in tried if child.outcome and child.outcome[child.player] > 0]
    return tuple(
        (child.action, child.explore_count, child.explore_count + round(child.total_reward))
        for child in wins or tried
    )


@dataclass(slots=True)
class _Node:
    mover: int
    visits: int = 0
    points: int = 0
    untried: list[int] | None = None
    children: dict[int, "_Node"] = field(default_factory=dict)


def in_python(start: Any, plies_left: int | None, iterations: int, exploration: float, seed: int) -> Tried:
    """Search as `ladder.search` does: for a win, whatever its margin, and before the cap."""
    rng, root = random.Random(seed % 2**64), _Node(-1)
    for _ in range(iterations):
        state, path, left = start.clone(), [root], plies_left or math.inf
        in_tree = True
        while left > 0 and not state.is_terminal():
            if state.is_chance_node():
                actions, chances = zip(*state.chance_outcomes(), strict=True)
                action, left = rng.choices(actions, chances)[0], left - (len(actions) > MOST_MOVES)
                if in_tree:
                    path.append(path[-1].children.setdefault(action, _Node(-1)))
            elif in_tree:
                action = _select(path[-1], state, exploration, rng)
                path.append(path[-1].children[action])
                in_tree = path[-1].visits > 0
            else:
                action = rng.choice(state.legal_actions())
            state.apply_action(action)
            left -= 1
        reward = state.player_return(0) if state.is_terminal() else 0
        points = 1 + (reward > 0) - (reward < 0)
        for node in path:
            node.visits += 1
            node.points += 2 - points if node.mover else points
        if halted():
            break
    return tuple((action, child.visits, child.points) for action, child in root.children.items())


def _select(node: _Node, state: Any, exploration: float, rng: random.Random) -> int:
    if node.untried is None:
        node.untried = state.legal_actions()
    if node.untried:
        action = node.untried.pop(rng.randrange(len(node.untried)))
        node.children[action] = _Node(state.current_player())
        return action
    urge = exploration * math.sqrt(math.log(node.visits))
    bounds = {
        action: child.points / child.visits / 2 + urge / math.sqrt(child.visits)
        for action, child in node.children.items()
    }
    return max(bounds, key=bounds.__getitem__)
