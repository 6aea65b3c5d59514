"""How two entrants of a league fared in the games that both played."""

from gamesbook.halite.arena.leagues import League


def meetings(league: League, one: str, other: str) -> tuple[int, int]:
    """Return the games in which `one` finished ahead of `other`, and those in which either did."""
    places = league.results.groupby(["game", "name"])["place"].mean().unstack().reindex(columns=[one, other])
    ahead = int((places[one] < places[other]).sum())
    return ahead, ahead + int((places[one] > places[other]).sum())
