"""The rules of the game, on arrays: the board, maps, states and one turn."""
