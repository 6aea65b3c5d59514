"""A reader's agent, whose code a checkpoint remembers."""


def agent(observation):
    return dict.fromkeys(observation.players[observation.player][2], "NORTH")
