"""What the Blotto chapters share: their parameters, and the field that those describe."""

import re
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from gamesbook import blotto
from gamesbook.blotto.backtesting import MAX_BACKTEST_ENTRIES, MAX_RESAMPLES
from gamesbook.blotto.matches import more_never_hurts
from gamesbook.blotto.proof.solver import MAX_PLANS
from gamesbook.blotto.rounds import round_file
from gamesbook.blotto.rules import Plan, Ranking
from gamesbook.blotto.scoring import scores
from gamesbook.blotto.space import Sampling
from gamesbook.blotto.variants import Scoring, Ties
from gamesbook.chapters import page
from gamesbook.chapters.parameters import (
    Converter,
    choice,
    defined_in,
    flag,
    number_within,
    numbers,
    optional,
    text,
    whole,
)


def _round_or_file(name: str, value: Any) -> int | str:
    source = text(name, value)
    return int(source) if re.fullmatch(r"[0-9]{1,3}", source) else source


def _columns(name: str, value: Any) -> str | list[str | int]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [item if type(item) is int else text(name, item) for item in value]
    return text(name, value)


def _rounds(name: str, value: Any) -> list[int | str]:
    listed = (
        value.strip("[]").split(",")
        if isinstance(value, str)
        else value
        if isinstance(value, Iterable)
        else [value]
    )
    return [_round_or_file(name, item.strip(" '\"") if isinstance(item, str) else item) for item in listed]


_step = number_within(1 / blotto.MAX_SOLDIERS, 1)
_READING: dict[str, Converter] = {
    "soldiers": optional(whole(1, blotto.MAX_SOLDIERS)),
    "values": optional(numbers),
    "strict": flag,
    "columns": optional(_columns),
    "name_column": optional(text),
    "header": optional(whole(0)),
    "sheet": optional(text),
    "encoding": optional(text),
    "ranking": choice(*get_args(Ranking)),
    "ties": choice(*get_args(Ties)),
    "step": _step,
    "scoring": optional(text),
}
PARAMETERS: dict[str, Converter] = {
    "field": _round_or_file,
    **_READING,
    "plan": optional(numbers),
    "start": optional(numbers),
    "families": optional(whole(1, 24)),
    "starts": whole(1, blotto.MAX_STARTS),
    "sampling": choice(*get_args(Sampling)),
    "resamples": whole(1, 100_000),
    "folds": whole(2),
    "fold_starts": whole(1, blotto.MAX_STARTS),
    "top": whole(1),
    "seed": whole(0),
    "time_limit": number_within(0, 10**6),
    "max_plans": whole(1, MAX_PLANS),
    "rounds": optional(_rounds),
    "percentile": number_within(0, 100),
    "spacing": whole(0),
    "leaders": number_within(0.001, 1),
}


def preflight(settings: Mapping[str, Any]) -> None:
    """Read the field and check the parameters that depend on it, so that mistakes cost no kernel."""
    options = reading(settings)
    field = _read(settings["field"], options)
    more_never_hurts(field.rules)  # tries a scoring function on every outcome
    if "rounds" in settings:
        whole(1, MAX_RESAMPLES)("For the forecast chapter, resamples", settings["resamples"])
    if settings.get("rounds"):
        past = [load_field(each, **options) for each in settings["rounds"]]
        blotto.forecasts.check_rounds(past)
        whole(2, MAX_BACKTEST_ENTRIES)("The size of a round to backtest", max(map(len, past[1:]), default=2))
    for name in ("plan", "start"):
        if settings.get(name) is not None:
            field.rules.check(settings[name])
    if settings.get("families"):
        whole(1, len(set(map(bytes, field.plans))))("families", settings["families"])


def reading(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Pick out, from a chapter's variables, the parameters that say how to read a field."""
    return {name: convert(name, settings[name]) for name, convert in _READING.items()}


def load_field(field: Any, **options: Any) -> blotto.Field:
    """Return a round or a file, read with the options of `reading`. `describe_field` reports what was set aside."""
    with warnings.catch_warnings(action="ignore", category=blotto.FieldWarning):
        return _read(_round_or_file("field", field), options)


def past_rounds(rounds: Any, field: Any) -> list[int | str]:
    """Return the rounds to forecast from. By default that is `field` alone, but round 1 brings round 2 with it."""
    if rounds is not None:
        return _rounds("rounds", rounds)
    return [1, 2] if str(field) == "1" else [_round_or_file("field", field)]


def _read(source: int | str, options: Mapping[str, Any]) -> blotto.Field:
    if options.get("scoring"):
        options = {**options, "scoring": _scoring(options["scoring"], options["ties"]), "ties": "split"}
    field = blotto.read_field(round_file(source) if isinstance(source, int) else source, **options)
    if len(field) < 2:
        raise ValueError(f"{source}: A tournament needs at least two legal entries, and this has one.")
    return field


def _scoring(spec: str, ties: Ties) -> Scoring:
    """Return the function named by "runs", "runs:LENGTH:BONUS", "race", "race:TARGET" or "FILE.py:FUNCTION"."""
    kind, *settings = spec.split(":")
    if len(settings) <= {"runs": 2, "race": 1}.get(kind, -1):
        given: list[Any] = numbers("The settings of scoring", settings) if settings else []
        builtin: Any = blotto.RunBonus if kind == "runs" else blotto.Race
        function: Scoring = builtin(*given, ties=ties)
        return function
    file, _, name = spec.rpartition(":")
    if not file.endswith(".py") or not Path(file).is_file():
        raise ValueError(
            f"scoring must be runs, race, or a Python file and its function such as my.py:points, not {spec!r}."
        )
    if ties != "split":
        raise ValueError("Your scoring function settles ties itself. Leave ties out.")
    own: Scoring = defined_in(file, name, "function")
    return own


def visible(table: pd.DataFrame, field: blotto.Field) -> pd.DataFrame:
    """Return a table of results with its ``score`` under the rules' name for it, and without idle columns."""
    rules = field.rules
    idle = ["points"] * (rules.ranking != "points") + ["margin"] * (rules.ranking == "margin")
    return table.drop(columns=idle, errors="ignore").rename(columns={"score": rules.measure})


def is_perfect(score: float, field: blotto.Field) -> bool:
    """Say whether `score` means winning every match."""
    return field.rules.ranking != "points" and score == 1


def is_article_field(source: Any, field: blotto.Field) -> bool:
    """Say whether this is the very tournament that the article studies, so that its figures apply."""
    return str(source) == "1" and field.rules == blotto.Rules(range(1, 11), 100) and len(field.rejected) == 0


def proved_best(field: blotto.Field) -> float | None:
    """Return the best score of any plan, if the game is small enough to score them all at once."""
    rules = field.rules
    if (
        rules.plan_count > 100_000
        or rules.plan_count * field.plans.size > 10**10
        or not more_never_hurts(rules)
    ):
        return None
    return float(scores(blotto.all_plans(rules), field).max())


def as_plan(value: Any, field: blotto.Field) -> Plan:
    """Return the legal plan that a parameter such as "10,10,80" spells."""
    return field.rules.check(numbers("plan", value))


def entrant(standing: Any) -> str:
    """Return Markdown that names the entry in one row of the standings."""
    name = standing.get("name")
    return page.escape(name) if name else f"the entry in row {standing['row']:,}"


def describe_field(source: Any, field: blotto.Field, number: int | None = None) -> None:
    """Say where the entries come from, under what rules they play, and which rows were set aside.

    `number` counts the field among several past rounds.
    """
    rules, is_round = field.rules, isinstance(_round_or_file("field", source), int)
    origin = (
        f"round {source} of FiveThirtyEight's Battle for Riddler Nation"
        if is_round
        else page.escape(Path(source).name)
    )
    counting = rules.values == tuple(range(1, rules.castles + 1))
    worth = f"1 to {rules.castles}" if counting else ", ".join(f"{value:.12g}" for value in rules.values)
    page.say(
        f"{f'Past round {number}' if number else 'The field'} is {origin}: **{len(field):,} entries**, "
        f"each with a budget of {page.count(rules.soldiers, 'soldier')} "
        f"for {rules.castles} castles worth {worth} points."
    )
    if (others := _unusual_rules(rules)) and number in (None, 1):
        page.say(" ".join(others))
    if not is_round:
        page.say("\n".join(f"- {page.escape(note)}" for note in field.notes))
    page.save(field.rejected, f"rejected-{number}" if number else "rejected")
    if len(field.rejected):
        page.say(f"**Warning: {page.count(len(field.rejected), 'row')} set aside.** These play no matches:")
        page.show(field.rejected if field.names else field.rejected.drop(columns="name"), rows=200)


def _unusual_rules(rules: blotto.Rules) -> list[str]:
    scoring = rules.scoring
    name = (
        repr(scoring)
        if isinstance(scoring, blotto.Race | blotto.RunBonus)
        else getattr(scoring, "__name__", "")
    )
    sentences = {
        "**Entries are ranked by wins**, so here a plan's *score* is its *win rate*.": rules.ranking
        == "wins",
        "**Entries are ranked by average points**, so here a plan's *score* is its *points share*: that average "
        f"divided by the {float(sum(rules.values)):g} points of all the castles.": rules.ranking == "points",
        "A tied castle goes to nobody.": rules.ties == "nobody",
        f"Soldiers can be divided into steps of {rules.step:g}.": rules.step != 1,
        f"Matches are scored by the function {page.escape(name)}.": scoring is not None,
    }
    return [sentence for sentence, applies in sentences.items() if applies]
