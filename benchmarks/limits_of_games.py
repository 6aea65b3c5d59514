"""How far the ladder's and Halite's time limits are overrun, on the clock, at the worst sizes inside the limits.

Give words to run only the cases whose names hold one of them. Compiling is done beforehand.
"""

import contextlib
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from gamesbook import halite, ladder
from gamesbook.chapters.settings.bot import BotSettings
from gamesbook.ladder import DRAW, NEXT, WIN
from gamesbook.ladder._engine.states import MAX_STATES
from gamesbook.ladder.rules import MAX_PLIES, MAX_WORDS
from gamesbook.ladder.uct import MAX_ITERATIONS

FULL = 2**63 - 1
EVERY_MOVE, ONE_MOVE = (FULL,) * MAX_WORDS, (1,) + (0,) * (MAX_WORDS - 1)
PADDING = (0,) * (MAX_WORDS - 1)
SLOW_AGENT = "import time\ndef agent(observation, configuration):\n    time.sleep({})\n    return {{}}\n"


def count_to(plies):
    def play(state, player, move):
        return (state[0] + 1,), WIN if state[0] + 1 == plies else NEXT

    return play


def one_in_three(state, player, move):
    return (1,), DRAW + move % 3 - 1


def scatter(state, player, move):
    return (state[0] * 63 % 2**55 + move + 1,) + PADDING, NEXT  # noqa: RUF005, since Numba cannot unpack


def two_slowly(state, player):
    time.sleep(0.002)
    return 0b11


GAMES = {
    "Connect Four": lambda: ladder.game("connect_four"),
    "Pig to 200": lambda: ladder.game("pig", target=200),
    "64 integers": lambda: ladder.Game("Large", (0, *PADDING), lambda s, p: FULL, scatter, cap=100),
    "4,032 openings": lambda: ladder.Game("Wide", (0,), lambda s, p: EVERY_MOVE, one_in_three),
    "10,000 plies": lambda: ladder.Game("Long", (0,), lambda s, p: 0b11, count_to(MAX_PLIES)),
    "10,000 forced plies": lambda: ladder.Game("Forced", (0,), lambda s, p: ONE_MOVE, count_to(MAX_PLIES)),
    "10,000 rolls of 4,032": lambda: ladder.Game(
        "Dice", (0,), lambda s, p: EVERY_MOVE, count_to(MAX_PLIES), odds=lambda s, p, m: min(s[0], 1)
    ),
    "slow Python": lambda: ladder.Game("Slow", (0,), two_slowly, count_to(2000), compile=False),
    "OpenSpiel's Go": lambda: ladder.from_openspiel("go"),
    "OpenSpiel's chess in Python": lambda: ladder.from_openspiel("chess", mcts_bot=False),
    "OpenSpiel's backgammon": lambda: ladder.from_openspiel("backgammon"),
}
CALLS = {
    "solve": partial(ladder.solve, max_states=MAX_STATES),
    "shortest_win": partial(ladder.shortest_win, player=1, max_states=MAX_STATES),
    "self_play at 1": partial(ladder.self_play, iterations=1, games=100_000),
    "self_play at 50": partial(ladder.self_play, iterations=50, games=100_000),
    "self_play at 2,000,000": partial(ladder.self_play, iterations=MAX_ITERATIONS, games=100_000),
    "build": partial(ladder.build, games=100_000),
    "review": ladder.review,
}


def report(name, call, limit):
    began, ending = time.monotonic(), ""
    try:
        call(time_limit=limit)
    except ValueError as error:
        ending = f" ({type(error).__name__})"
    print(f"{name}: limit {limit} s, overrun {time.monotonic() - began - limit:+.2f} s{ending}", flush=True)


def is_wanted(name):
    return any(word in name for word in sys.argv[1:] or [""])


def time_ladders():
    for title, make in GAMES.items():
        if wanted := [call for call in CALLS if is_wanted(f"{call}, {title}")]:
            game = make()
            ladder.review(ladder.game("pig", target=2), 0.1)
            for warm_up in (ladder.solve, partial(ladder.self_play, iterations=1)):
                with contextlib.suppress(ValueError):
                    warm_up(game, time_limit=0.01)
            for call in wanted:
                report(f"{call}, {title}", partial(CALLS[call], game), 2 if call == "review" else 1)


def place(agent, time_limit):
    BotSettings(agents=[agent], time_limit=time_limit).compare()


def time_halite(folder):
    slow, stuck, miner = Path(folder, "slow.py"), Path(folder, "stuck.py"), halite.miner_agent()
    slow.write_text(SLOW_AGENT.format(0.02))
    stuck.write_text(SLOW_AGENT.format(1000))
    rule_bot = BotSettings(agents=["Rule bot"]).lineup()[0]["Rule bot"]
    cases = {
        "compare, rule bots for 2,000 steps": partial(
            halite.compare, rule_bot, rule_bot, [rule_bot], episode_steps=2000
        ),
        "compare, 20 ms a move": partial(halite.compare, slow, miner),
        "compare, an agent that hangs": partial(halite.compare, stuck, miner, overage=5),
        "own/bot, the rule bot": partial(place, "Rule bot"),
    }
    if wanted := list(filter(is_wanted, cases)):
        halite.compare(rule_bot, miner, games=2, episode_steps=20)
        for name in wanted:
            report(name, cases[name], 2)


if __name__ == "__main__":
    time_ladders()
    with tempfile.TemporaryDirectory() as temporary:
        time_halite(temporary)
