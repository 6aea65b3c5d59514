"""Matches between our UCT and OpenSpiel's MCTSBot at equal iterations. Run this file for long ones.

OpenSpiel gives a move that ends the game no exploration bonus, even with solving off. The bounds of its
siblings then exceed a win's, so inside the tree a winning reply is seldom played, and threats go unblocked.
Its Python version takes another rule for selection, which lets `python_bot` switch that one difference.
"""

import math
from functools import partial

import numpy as np
from dependencies import require

from gamesbook import ladder
from gamesbook.ladder import uct
from gamesbook.ladder._engine import kernels
from gamesbook.ladder._engine.compiler import compiled
from gamesbook.ladder._engine.positions import ONGOING, RESULT

PEER_EXPLORATION = 2 * math.sqrt(
    2
)  # its rewards run from -1 to 1, so the same search needs twice our constant


def our_bot(game):
    """Return a bot like those below, for a game whose moves OpenSpiel numbers as we do."""
    rules = compiled(game)

    def bot(peer, iterations, seed):
        tree = uct.Tree(rules, iterations, math.sqrt(2))

        def choose(state):
            tree.positions[0] = rules.start
            for move in state.history():
                tree.positions[0] = rules.after(tree.positions[0], move)
                if tree.positions[0, RESULT] != ONGOING:  # decided, though OpenSpiel's rules play on
                    return state.legal_actions()[0]
            tree.run(
                kernels.grow, iterations, int(uct.seeds(1, seed, state.move_number())[0]), True, brief=True
            )
            return kernels.favourite(tree.nodes)

        return choose

    return bot


def cpp_bot(peer, iterations, seed):
    """Return a function from a state to a move: OpenSpiel's C++ search, with one rollout and no solving."""
    pyspiel = require("pyspiel")
    rollouts = pyspiel.RandomRolloutEvaluator(1, 2 * seed)
    return pyspiel.MCTSBot(
        peer, rollouts, PEER_EXPLORATION, iterations, 1000, False, 2 * seed + 1, False
    ).step


def python_bot(peer, iterations, seed, *, bonus_for_endings):
    """Do as `cpp_bot` with OpenSpiel's Python search."""
    mcts, rng = require("open_spiel.python.algorithms.mcts"), np.random.RandomState(seed)
    bound = ucb1 if bonus_for_endings else mcts.SearchNode.uct_value
    rollouts = mcts.RandomRolloutEvaluator(1, rng)
    return mcts.MCTSBot(peer, PEER_EXPLORATION, iterations, rollouts, False, rng, bound).step


def ucb1(node, parent_visits, exploration):
    if not (visits := node.explore_count):
        return math.inf
    return node.total_reward / visits + exploration * math.sqrt(math.log(parent_visits) / visits)


def match(name, first, second, iterations, games):
    """Return the mean score of the bot `first`, and its standard error. Colours alternate."""
    peer, scores = require("pyspiel").load_game(name), []
    for number in range(games):
        seat, state = number % 2, peer.new_initial_state()
        players = {
            seat: first(peer, iterations, 2 * number),
            1 - seat: second(peer, iterations, 2 * number + 1),
        }
        while not state.is_terminal():
            state.apply_action(players[state.current_player()](state))
        scores.append((1 + state.returns()[seat]) / 2)
    return np.mean(scores), np.reshape(scores, (-1, 2)).mean(axis=1).std() / math.sqrt(games / 2)


def main():
    tic_tac_toe = our_bot(ladder.game("tic_tac_toe"))
    as_it_is, with_bonus = (partial(python_bot, bonus_for_endings=bonus) for bonus in (False, True))
    for label, name, first, second in [
        ("ours against C++", "hex(board_size=5)", our_bot(ladder.game("hex", size=5)), cpp_bot),
        ("ours against C++", "dots_and_boxes", our_bot(ladder.game("dots_and_boxes")), cpp_bot),
        ("ours against C++", "tic_tac_toe", tic_tac_toe, cpp_bot),
        ("Python as it is against C++", "tic_tac_toe", as_it_is, cpp_bot),
        ("Python with the bonus against C++", "tic_tac_toe", with_bonus, cpp_bot),
        ("ours against Python with the bonus", "tic_tac_toe", tic_tac_toe, with_bonus),
    ]:
        score, error = match(name, first, second, iterations=200, games=1000)
        print(f"{name}, {label}: {score:.1%} +- {1.96 * error:.1%}", flush=True)


if __name__ == "__main__":
    main()
