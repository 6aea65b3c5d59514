"""Counts and values that another program computed from the same rules.

The quick tests check the smaller ones, and the LARGE solutions as ``gamesbook experiment ladder-solutions``
stored them. To check every perft count, which takes a minute:

    python tests/ladder_published.py
"""

from gamesbook import ladder

QUICK_PERFT = 20_000_000

_NINE = [9, 72, 504, 3024, 15120, 54720]
PERFT = [
    ("tic_tac_toe", {}, [*_NINE, 148176, 200448, 127872]),
    ("hexapawn", {}, [3, 10, 28, 56, 70, 64, 20]),
    ("breakthrough", {}, [7, 42, 174, 466, 930]),
    ("breakthrough", {"width": 4}, [10, 90, 614, 3088, 12154]),
    ("breakthrough", {"width": 5}, [13, 156, 1504, 11470, 71138]),
    ("breakthrough", {"width": 6}, [16, 240, 3006, 31120, 270162]),
    ("hex", {}, [*_NINE, 146880]),
    ("hex", {"swap": True}, [9, 81, 576, 3528, 18144, 69840, 201600]),
    ("hex", {"size": 4, "swap": True}, [16, 256, 3600, 47040, 567840]),
    ("hex", {"size": 5, "swap": True}, [25, 625, 14400, 317400]),
    ("achi", {}, [*_NINE, 148176, 200448, 251136, 357120]),
    ("three_mens_morris", {}, [*_NINE, 444528, 3569184]),
    ("go", {}, [10, 91, 738, 5281, 33384, 179712]),
    ("one_eye_go", {}, [10, 91, 738, 5281, 33352, 178544]),
    ("dots_and_boxes", {}, [12, 132, 1320, 11880, 95040, 665280]),
    ("sim", {}, [15, 210, 2730, 32760, 360360, 3445200]),
    ("dao", {}, [12, 140, 1688, 19888, 225664]),
    ("dodo", {}, [9, 78, 696, 5682, 46250, 342392, 2443834, 15978216]),
    ("tak", {}, [9, 72, 1200, 17792, 271812, 3712952]),
    ("traffic_lights", {}, [9, 81, 729, 6120, 47016, 347976]),
    ("traffic_lights", {"width": 4}, [12, 144, 1728, 19716, 209712, 2115348]),
    ("twenty_seven", {}, [9, 81, 729, 6561, 59049, 503265]),
    ("tic_tac_chess", {}, [27, 648, 9072, 108864, 544320, 1969920, 9737280]),
    ("martian_tic_tac_toe", {}, [9, 72, 648, 5832, 53496, 477360, 4049712]),
    ("proteus", {}, [81, 5427, 300672, 13834800, 531846000, 17063715312]),
    ("connect_four", {}, [7, 49, 343, 2401, 16807, 117649, 823536, 5673234]),  # by OpenSpiel
    ("mancala", {}, [6, 35, 185, 942, 4690, 23233, 114430, 563055, 2763490]),  # by OpenSpiel
    ("othello", {}, [4, 12, 56, 244, 1364, 7604]),  # by ladder_reference.othello, as is the next
    ("othello", {"size": 4}, [4, 12, 44, 128, 424, 1256, 3624, 9112, 20032, 36412, 50268, 55112, 31396]),
    ("pig", {}, [1, 6, 11, 41, 96, 301, 781, 2286]),  # by a recurrence on the plies left
]

# John Tromp's counts of the positions of Connect Four, by rows and columns. Each of these boards is a draw.
CONNECT_FOUR_STATES = {(3, 3): 869, (4, 3): 6000, (4, 4): 161029}

# Irving, Donkers and Uiterwijk, "Solving Kalah" (2000): by pits, whether the first player wins, draws or loses with
# 1, 2, ... seeds in each. In their rules a last seed is captured even opposite an empty pit.
KALAH = {1: "DLWLWD", 2: "WLLLWW", 3: "DW", 4: "W"}

CELLS = [str((row, column)) for row in range(3) for column in range(3)]
CENTRE, SIDES = CELLS[4:5], CELLS[1::2]
_ANY_BUT_ROOK_AT_SIDE = [
    f"{p} {c}" for p in ("king", "queen", "rook") for c in CELLS if p != "rook" or c not in SIDES
]
_OUTER_EDGES = [f"{(r, c)} to {(r, c + 1)}" for r in (0, 2) for c in (0, 1)]
_OUTER_EDGES += [f"{(r, c)} to {(r + 1, c)}" for r in (0, 1) for c in (0, 2)]

# What is known of each solution. The best moves are those that keep the value.
SMALL = [
    ("tic_tac_toe", {}, {"value": 0, "states": 5478, "finished": 958, "best_moves": CELLS}),
    ("hexapawn", {}, {"value": -1, "plies": 6, "states": 135, "finished": 65}),
    ("hex", {}, {"value": 1, "plies": 5, "states": 5514, "best_moves": CELLS[2:7]}),
    ("hex", {"swap": True}, {"value": -1, "plies": 10, "states": 11027}),
    ("achi", {}, {"value": 1, "plies": 11, "states": 5724, "best_moves": CENTRE}),
    ("achi", {"cap": 15}, {"value": 1, "plies": 11, "best_moves": CENTRE}),
    ("three_mens_morris", {}, {"value": 0, "states": 5390, "finished": 416, "best_moves": CELLS}),
    ("three_mens_morris", {"cap": None}, {"value": 0, "states": 5390, "best_moves": CELLS}),
    ("go", {"komi": 2.5}, {"value": 1, "best_moves": sorted(CENTRE + SIDES)}),
    ("go", {"komi": 3}, {"value": 1, "best_moves": CENTRE}),
    ("go", {"komi": 7.5}, {"value": 1, "plies": 15, "best_moves": CENTRE}),
    ("go", {"komi": 8.5}, {"value": 1, "best_moves": CENTRE}),
    ("go", {"komi": 9}, {"value": 0}),
    ("go", {"komi": 9.5}, {"value": -1}),
    ("one_eye_go", {}, {"value": 0, "best_moves": sorted(CENTRE + SIDES)}),
    ("dots_and_boxes", {}, {"value": 1, "states": 5331, "best_moves": _OUTER_EDGES}),
    (
        "traffic_lights",
        {},
        {"value": 1, "plies": 17, "states": 256208, "finished": 75808, "best_moves": CELLS},
    ),
    (
        "tic_tac_chess",
        {},
        {"value": 0, "states": 187228, "finished": 14976, "best_moves": _ANY_BUT_ROOK_AT_SIDE},
    ),
]
LARGE = [
    ("hex", {"size": 4}, {"value": 1, "best_moves": ["(0, 3)", "(1, 2)", "(2, 1)", "(3, 0)"]}),
    ("hex", {"size": 4, "swap": True}, {"value": -1}),
    ("sim", {}, {"value": -1, "plies": 15, "states": 2230702, "finished": 880680}),
    ("dao", {}, {"value": 0, "states": 1768108, "finished": 33200}),
    (
        "dodo",
        {},
        {"value": 1, "best_moves": ["(-2, 0) to (-1, 1)", "(-1, -1) to (0, 0)", "(0, -2) to (1, -1)"]},
    ),
    ("traffic_lights", {"width": 4}, {"value": -1}),
    (
        "martian_tic_tac_toe",
        {"merge_symmetries": True},
        {"value": 1, "plies": 145, "states": 8118940, "best_moves": CENTRE},
    ),
]
for _width, _states in {3: 723, 4: 9073, 5: 102960, 6: 1122692}.items():
    _straight = [f"(0, {column}) to (1, {column})" for column in range(_width)]
    _known = {"value": 1, "plies": 5, "states": _states, "best_moves": _straight}
    (SMALL if _width < 6 else LARGE).append(("breakthrough", {"width": _width}, _known))


if __name__ == "__main__":
    for name, options, counts in PERFT:
        assert [
            ladder.perft(ladder.game(name, **options), depth + 1) for depth in range(len(counts))
        ] == counts
        print("perft agrees:", name, options)
