from gamesbook import halite
from gamesbook.halite.bots.scenes import best_hunt, reasoning
from gamesbook.halite.plots import rule_bot as bot_plots


def test_the_reasoning_shown_is_what_the_bot_did():
    game = halite.play([halite.rule_agent(), halite.miner_agent()], episode_steps=40)
    plan = reasoning(game, 0, 30)
    assert (plan.orders.moves[plan.ships] == game.orders(30).moves[plan.ships]).all()
    lines = bot_plots.missions(game[30], plan, 0).lines
    assert len(plan.ships) <= len(lines) <= 2 * len(plan.ships)


def test_a_game_without_kills_has_no_hunt():
    short = halite.play([halite.greedy_agent()] * 2, episode_steps=12)
    assert best_hunt(short) is None
