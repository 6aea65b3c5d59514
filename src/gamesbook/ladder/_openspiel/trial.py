"""A script that tries the game named by its argument. Some parameters crash OpenSpiel, and its process with it."""

import random
import sys
import time

import pyspiel

_GAMES, _SECONDS = 20, 0.1


def main() -> None:
    """Load the game, and play it at random for a moment."""
    game, rng = pyspiel.load_game(sys.argv[1]), random.Random(0)
    if game.get_type().dynamics != pyspiel.GameType.Dynamics.SEQUENTIAL:
        return
    deadline = time.process_time() + _SECONDS
    for _ in range(_GAMES):
        state = game.new_initial_state()
        while str(state) is not None and not state.is_terminal() and time.process_time() < deadline:
            if not (actions := state.legal_actions()):
                raise ValueError("a player is left with no move, though the game is not over")
            state.apply_action(rng.choice(actions))


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        print(error)
        sys.exit(1)
