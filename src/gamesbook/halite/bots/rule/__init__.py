"""The rule bot, after the hand-written bot in Kha Vo and team's account of the 2020 competition.

Each part makes offers of missions or adds to the cost of moves, and `bot` puts them together.
"""
