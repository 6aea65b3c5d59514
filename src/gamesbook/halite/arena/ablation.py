"""What each part of the rule bot is worth, from games in which every seat lacks a few."""

import pandas as pd
import statsmodels.api as sm


def part_effects(results: pd.DataFrame) -> pd.DataFrame:
    """Return the places and halite that a seat loses without each part, with 95% intervals, most places first.

    The ``name`` of each row of `results` lists the parts that the seat lacks, if any. A regression compares the
    seats within each game, which takes out the richness of its map, and its errors are clustered by game.
    """
    missing = results["name"].str.get_dummies(", ").astype(float)
    outcomes = pd.DataFrame({"places": results["place"], "halite": -results["reward"].clip(lower=0)})
    game = results["game"]
    missing, outcomes = (table - table.groupby(game).transform("mean") for table in (missing, outcomes))
    columns: dict[str, pd.Series[float]] = {}
    for name, outcome in outcomes.items():
        fit = sm.OLS(outcome, missing).fit(cov_type="cluster", cov_kwds={"groups": game})
        interval = fit.conf_int()
        columns |= {str(name): fit.params, f"{name}_low": interval[0], f"{name}_high": interval[1]}
    return pd.DataFrame(columns).rename_axis("part").sort_values("places", ascending=False)
