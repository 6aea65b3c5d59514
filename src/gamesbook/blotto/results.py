"""What an organiser asks of the standings: how to break ties, how firm the places are, and who leads the season."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
import pandas as pd

from gamesbook._core.annotations import checked, checked_except, table_from
from gamesbook._core.checks import is_list, whole_number
from gamesbook._core.jobs import progress
from gamesbook.blotto import matches
from gamesbook.blotto.field import Field, name_key
from gamesbook.blotto.scoring import standings

TieBreak = Literal["head-to-head", "points", "wins", "earliest"]
Standings = Annotated[pd.DataFrame, table_from("blotto.standings", "place", "row", "wins", "points")]

_CELLS = 4_000_000  # numbers held at a time


@checked
def break_ties(table: Standings, field: Field, by: Sequence[TieBreak]) -> pd.DataFrame:
    """Return the standings `table` with each shared ``place`` settled by the rules `by` in turn, where they can.

    "head-to-head" is the score in the matches among those who are still tied, "points" the average points in a
    match, "wins" the number of wins, and "earliest" the order in the file.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> field = blotto.Field([[3, 3, 0], [0, 3, 3], [2, 2, 2]], blotto.Rules([1, 1, 1], 6))
    >>> table = blotto.standings(field)
    >>> table.place.tolist(), blotto.break_ties(table, field, ["earliest"]).place.tolist()
    ([1, 1, 3], [1, 2, 3])
    """
    places = table["place"].sort_index()
    for rule in by:
        if rule == "head-to-head":
            merit = pd.Series(0.0, places.index)
            for _, tied in places[places.duplicated(keep=False)].groupby(places):
                merit[tied.index] = standings(field.subset(tied.index))["score"].sort_index().to_numpy()
        else:
            merit = -table["row"] if rule == "earliest" else table[rule]
        places = places + merit.round(9).groupby(places).rank(method="min", ascending=False).astype(int) - 1
    return table.assign(place=places).sort_values(["place", "entry"])


@checked
def place_ranges(field: Field, resamples: int = 1000, seed: int = 0, *, top: int = 1000) -> pd.DataFrame:
    """Say how much the places owe to who happened to enter, by the bootstrap.

    Each resample draws a crowd of the same size from the entries, with replacement, and ranks the real entries by
    their scores against it.

    Parameters
    ----------
    field
        The tournament.
    resamples
        How many crowds to draw.
    seed
        The same seed gives the same table.
    top
        Rank only this many of the leaders. Near the end of that list, the ranges are then too hopeful.

    Returns
    -------
    pandas.DataFrame
        The first `top` rows of the standings, with three more columns: the share of crowds in which the entry is
        ``first``, alone or not, and the places from ``best`` to ``worst`` that it takes in the middle 95%.
    """
    if field.weights is not None:
        raise ValueError("A place is taken among real entries. Give a field without weights.")
    resamples, size = whole_number(resamples, "resamples", 1, 10_000), len(field)
    table = standings(field).head(whole_number(top, "top", 1, 10_000))
    leaders, rng = field.plans[table.index], np.random.default_rng(whole_number(seed, "seed", 0))
    nets, undrawn = np.zeros((len(table), resamples)), np.full(resamples, size)
    step = max(_CELLS // max(leaders.size, resamples), 1)
    for first in progress(range(0, size, step), "Redrawing"):
        # The multinomial draw is made a block of opponents at a time, to keep memory small.
        block = field.plans[first : first + step]
        drawn = rng.binomial(undrawn, len(block) / (size - first))
        undrawn = undrawn - drawn
        copies = rng.multinomial(drawn, np.full(len(block), 1 / len(block))).T
        nets += matches.payoffs(leaders[:, None], block, field.rules).astype(float) @ copies
    places = pd.DataFrame(nets.round(6)).rank(method="min", ascending=False).to_numpy(int)
    best, worst = np.quantile(places, [0.025, 0.975], axis=1, method="inverted_cdf")
    return table.assign(first=(places == 1).mean(axis=1), best=best, worst=worst)


@checked_except("tables")
def season(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Add up the standings of several rounds by name, whatever the rules of each.

    A round earns a point for entering, and one for each entry that does not finish above yours. So the winner of
    ten entries gets 10, the last gets 1, and an absent player nothing. Only a name's best entry in a round counts.
    Names that differ only in case or spacing are the same; entries without one are left out.

    Returns
    -------
    pandas.DataFrame
        One row a name, best first: ``place``, ``name`` as last spelt, ``points``, the ``rounds`` played, and the
        place in each as ``round_1``, ``round_2`` and so on.
    """
    if not is_list(tables) or not len(tables := list(tables)):
        raise ValueError(f"tables must list the standings of one or more rounds, not {tables!r:.60}.")
    for number, table in enumerate(tables, start=1):
        if (
            not isinstance(table, pd.DataFrame)
            or not {"place", "name"} <= set(table)
            or not any(table["name"])
        ):
            raise ValueError(
                f"A season needs tables of standings with names, and round {number} has none. Set name_column."
            )
    entries = pd.concat(
        table[["name", "place"]].assign(round=number, points=len(table) + 1 - table["place"])
        for number, table in enumerate(tables, start=1)
    )
    entries = entries.assign(key=entries["name"].map(name_key)).query("key != ''")
    entries = entries.sort_values(["round", "place"]).drop_duplicates(["key", "round"])
    totals = entries.groupby("key").agg(
        name=("name", "last"), points=("points", "sum"), rounds=("round", "size")
    )
    places = entries.pivot(index="key", columns="round", values="place").astype("Int64").add_prefix("round_")
    totals.insert(0, "place", totals["points"].rank(method="min", ascending=False).astype(int))
    return totals.join(places).sort_values("place", kind="stable").reset_index(drop=True)
