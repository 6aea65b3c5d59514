"""Matches between `ladder.search` and OpenSpiel's MCTSBot at equal iterations. Run this file for long ones."""

import math

import ladder_reference as reference
import numpy as np

from gamesbook import ladder


def match(game, peer, iterations, games):
    """Return our mean score and its standard error, in a game whose moves OpenSpiel numbers as we do."""
    pyspiel = reference.open_spiel()
    peer, scores = pyspiel.load_game(peer), []
    for number in range(games):
        # Its rewards run from -1 to 1, so the same search needs twice the constant.
        rollouts = pyspiel.RandomRolloutEvaluator(1, number)
        bot = pyspiel.MCTSBot(
            peer, rollouts, 2 * math.sqrt(2), iterations, 1000, False, number + games, False
        )
        theirs, state, player, value, ours = peer.new_initial_state(), game.start, 0, None, number % 2
        while value is None:
            seed = 100 * number + theirs.move_number()
            move = our_move(game, state, player, iterations, seed) if player == ours else bot.step(theirs)
            theirs.apply_action(move)
            state, player, value = reference.step(game, state, player, move)
        scores.append((1 + value * (-1) ** ours) / 2)
    return np.mean(scores), np.reshape(scores, (-1, 2)).mean(axis=1).std() / math.sqrt(games / 2)


def our_move(game, state, player, iterations, seed):
    tree = ladder.uct.Tree(rules := ladder._engine.compiler.compiled(game), iterations, math.sqrt(2))
    position = rules.start.copy()
    position[ladder._engine.positions.PLAYER], position[ladder._engine.positions.HEADER : rules.masks] = (
        player,
        state,
    )
    tree.positions[0] = rules.after(position, -1)
    tree.run(ladder._engine.kernels.grow, iterations, int(ladder.uct.seeds(1, seed)[0]))
    return ladder._engine.kernels.favourite(tree.nodes)


if __name__ == "__main__":
    for game, peer in [
        (ladder.game("tic_tac_toe"), "tic_tac_toe"),
        (ladder.game("hex", size=5), "hex(board_size=5)"),
        (ladder.game("dots_and_boxes"), "dots_and_boxes"),
    ]:
        iterations = 200
        score, error = match(game, peer, iterations, 1000)
        print(f"{game.name}, {iterations} iterations: we score {score:.1%} +- {1.96 * error:.1%}")
