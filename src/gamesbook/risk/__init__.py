"""Exact odds for Risk, from one roll to a campaign.

*Attackers* are the armies that can fight: they exclude the one that must stay behind.
The figures are in `gamesbook.risk.plots`.
"""

from gamesbook.risk.battles import Battle, battle, win_probability, win_table
from gamesbook.risk.campaigns import Campaign, armies_needed, campaign
from gamesbook.risk.chain import Chain, markov_chain
from gamesbook.risk.defence import Defence, best_defence
from gamesbook.risk.dice import Roll, comparisons, roll, roll_table
from gamesbook.risk.rules import CAPITAL, CLASSIC, MAX_ARMIES, PRESETS, ZOMBIES, Rules, house_rules
from gamesbook.risk.simulation import simulate
from gamesbook.risk.splitting import Split, best_split

__all__ = [
    "CAPITAL",
    "CLASSIC",
    "MAX_ARMIES",
    "PRESETS",
    "ZOMBIES",
    "Battle",
    "Campaign",
    "Chain",
    "Defence",
    "Roll",
    "Rules",
    "Split",
    "armies_needed",
    "battle",
    "best_defence",
    "best_split",
    "campaign",
    "comparisons",
    "house_rules",
    "markov_chain",
    "roll",
    "roll_table",
    "simulate",
    "win_probability",
    "win_table",
]
