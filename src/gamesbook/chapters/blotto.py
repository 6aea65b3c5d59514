"""What the Blotto chapters share in writing their pages."""

import math
from pathlib import Path
from typing import Any

import pandas as pd

from gamesbook import blotto
from gamesbook.blotto.matches import slow_scoring_notice
from gamesbook.blotto.wording import board_in_words
from gamesbook.chapters import page
from gamesbook.chapters.settings.blotto import race_remark


def visible(table: pd.DataFrame, field: blotto.Field) -> pd.DataFrame:
    """Return a table of results with its ``score`` under the rules' name for it, and without idle columns."""
    rules = field.rules
    idle = ["points"] * (rules.ranking != "points") + ["margin"] * (rules.ranking == "margin")
    return table.drop(columns=idle, errors="ignore").rename(columns={"score": rules.measure})


def is_perfect(score: float, field: blotto.Field) -> bool:
    """Say whether `score` means winning every match."""
    return field.rules.ranking != "points" and score == 1


def is_article_field(source: int | str, field: blotto.Field) -> bool:
    """Say whether this is the very tournament that the article studies, so that its figures apply."""
    return str(source) == "1" and field.rules == blotto.Rules(range(1, 11), 100) and len(field.rejected) == 0


def entrant(standing: Any) -> str:
    """Return Markdown that names the entry in one row of the standings."""
    name = standing.get("name")
    return page.escape(name) if name else f"the entry in row {standing['row']:,}"


def describe_field(source: int | str, field: blotto.Field, number: int | None = None) -> None:
    """Say where the entries come from, under what rules they play, and which rows were set aside.

    `number` counts the field among several past rounds.
    """
    rules, is_round = field.rules, isinstance(source, int)
    origin = (
        f"round {source} of FiveThirtyEight's Battle for Riddler Nation (CC BY 4.0)"
        if is_round
        else page.escape(Path(str(source)).name)
    )
    page.say(
        f"{f'Past round {number}' if number else 'The field'} is {origin}: **{len(field):,} entries**, "
        f"each with a budget of {game_in_words(rules)}."
    )
    if number in (None, 1):
        page.say(" ".join([rules_in_words(rules), *map(page.escape, slow_scoring(rules))]))
    if not is_round:
        page.say("\n".join(f"- {page.escape(note)}" for note in field.notes))
    page.save(field.rejected, f"rejected-{number}" if number else "rejected")
    if len(field.rejected):
        page.say(f"**Warning: {page.count(len(field.rejected), 'row')} set aside.** These play no matches:")
        page.show(field.rejected if field.names else field.rejected.drop(columns="name"), rows=200)


def slow_scoring(rules: blotto.Rules) -> list[str]:
    """Return the notice that a scoring function runs in Python, if it does."""
    return [notice] if (notice := slow_scoring_notice(rules)) else []


def game_in_words(rules: blotto.Rules) -> str:
    """Return "100 soldiers for 10 castles worth 1 to 10 points"."""
    return f"{board_in_words(rules)} point{'s' * (rules.values != (1,))}"


def rules_in_words(rules: blotto.Rules) -> str:
    """Return Markdown for how a match is won and how entries are ranked."""
    divided = [f"Soldiers can be divided into steps of {rules.step:g}."] * (rules.step != 1)
    ranking = {
        "margin": "Entries are ranked by *margin*: wins minus losses, as a share of matches played.",
        "wins": "**Entries are ranked by wins**, so a plan's *score* is its *win rate*: "
        "the share of its matches that it wins.",
        "points": "**Entries are ranked by average points**, so a plan's *score* is its *points share*: "
        f"that average divided by the {float(sum(rules.values)):g} points of all the castles.",
    }
    return " ".join([*divided, _match_in_words(rules), ranking[rules.ranking]])


def _match_in_words(rules: blotto.Rules) -> str:
    scoring = rules.scoring
    if scoring is not None and type(scoring) not in (blotto.Race, blotto.RunBonus):
        name = page.escape(getattr(scoring, "__name__", type(scoring).__name__))
        seen = "the soldiers that each side sent" if rules.sees_soldiers else "who sent more"
        return f"**Matches are scored by the function {name}**, from {seen} to each castle."
    ties = {"split": "equal forces split its points", "nobody": "**a tied castle goes to nobody**"}
    castle = f"The larger force takes a castle, and {ties[getattr(scoring, 'ties', rules.ties)]}."
    if isinstance(scoring, blotto.Race):
        return (
            f"{castle} **The castles are fought in order, and the match stops as soon as one side's points "
            f"reach {scoring.target:g}.** Whoever is ahead at the end wins. {race_remark(rules)}"
        ).strip()
    if isinstance(scoring, blotto.RunBonus):
        castle += (
            f" **Taking {page.count(scoring.length, 'castle')} in a row earns a bonus of {scoring.bonus:g}**, "
            "and so does each further castle in that run."
        )
    return f"{castle} Whoever has more points wins the match."


def work_left(result: blotto.BestResponse) -> str:
    """Return a sentence on how much a stopped proof has still to do, if that is known."""
    if not (result.boxes and 0 < result.boxes_left < math.inf):
        return ""
    times = result.boxes_left / result.boxes
    more = (
        "less work than it has done"
        if times < 1
        else f"{page.large(int(float(f'{times:.1g}')))} times the work so far"
    )
    return (
        f" Random probes suggest that finishing takes {more}. With a `checkpoint`, a rerun goes on from here."
    )
