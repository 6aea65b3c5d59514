"""What the Blotto chapters share: their parameters, and the field that those describe."""

import re
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_args

from gamesbook import blotto
from gamesbook.blotto.rounds import round_file
from gamesbook.blotto.scoring import margins
from gamesbook.blotto.space import Sampling
from gamesbook.publishing import page
from gamesbook.publishing.parameters import Converter, choice, flag, numbers, optional, text, whole


def _round_or_file(name: str, value: Any) -> int | str:
    source = text(name, value)
    return int(source) if re.fullmatch(r"[0-9]{1,3}", source) else source


def _columns(name: str, value: Any) -> str | list[str | int]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [item if type(item) is int else text(name, item) for item in value]
    return text(name, value)


_READING: dict[str, Converter] = {
    "soldiers": optional(whole(1, blotto.MAX_SOLDIERS)),
    "values": optional(numbers),
    "strict": flag,
    "columns": optional(_columns),
    "name_column": optional(text),
    "header": optional(whole(0)),
    "sheet": optional(text),
    "encoding": optional(text),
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
}


def preflight(settings: Mapping[str, Any]) -> None:
    """Read the field and check the parameters that depend on it, so that mistakes cost no kernel."""
    field = _read(settings["field"], {name: settings[name] for name in _READING})
    for name in ("plan", "start"):
        if settings.get(name) is not None:
            field.rules.check(settings[name])
    if settings.get("families"):
        whole(1, len(set(map(bytes, field.plans))))("families", settings["families"])


def load_field(
    field: Any,
    soldiers: Any = None,
    values: Any = None,
    strict: Any = False,
    columns: Any = None,
    name_column: Any = None,
    header: Any = None,
    sheet: Any = None,
    encoding: Any = None,
) -> blotto.Field:
    """Return the field that a chapter's parameters describe. `describe_field` reports what was set aside."""
    given = (soldiers, values, strict, columns, name_column, header, sheet, encoding)
    options = {
        name: convert(name, value) for (name, convert), value in zip(_READING.items(), given, strict=True)
    }
    with warnings.catch_warnings(action="ignore", category=blotto.FieldWarning):
        return _read(_round_or_file("field", field), options)


def _read(source: int | str, options: Mapping[str, Any]) -> blotto.Field:
    field = blotto.read_field(round_file(source) if isinstance(source, int) else source, **options)
    if len(field) < 2:
        raise ValueError(f"{source}: A tournament needs at least two legal entries, and this has one.")
    return field


def is_article_field(source: Any, field: blotto.Field) -> bool:
    """Say whether this is the very tournament that the article studies, so that its figures apply."""
    return str(source) == "1" and field.rules == blotto.Rules(range(1, 11), 100) and len(field.rejected) == 0


def proved_best(field: blotto.Field) -> float | None:
    """Return the best margin of any plan, if the game is small enough to score them all at once."""
    rules = field.rules
    if rules.plan_count > 100_000 or rules.plan_count * field.plans.size > 10**10:
        return None
    return float(margins(blotto.all_plans(rules), field).max())


def as_plan(value: Any, field: blotto.Field) -> tuple[int, ...]:
    """Return the legal plan that a parameter such as "10,10,80" spells."""
    return field.rules.check(numbers("plan", value))


def entrant(standing: Any) -> str:
    """Return Markdown that names the entry in one row of the standings."""
    name = standing.get("name")
    return page.escape(name) if name else f"the entry in row {standing['row']:,}"


def describe_field(source: Any, field: blotto.Field) -> None:
    """Say where the entries come from, under what rules they play, and which rows were set aside."""
    rules, is_round = field.rules, isinstance(_round_or_file("field", source), int)
    origin = (
        f"round {source} of FiveThirtyEight's Battle for Riddler Nation"
        if is_round
        else page.escape(Path(source).name)
    )
    counting = rules.values == tuple(range(1, rules.castles + 1))
    worth = f"1 to {rules.castles}" if counting else ", ".join(f"{value:.12g}" for value in rules.values)
    page.say(
        f"The field is {origin}: **{len(field):,} entries**, "
        f"each with a budget of {page.count(rules.soldiers, 'soldier')} "
        f"for {rules.castles} castles worth {worth} points."
    )
    if not is_round:
        page.say("\n".join(f"- {page.escape(note)}" for note in field.notes))
    page.save(field.rejected, "rejected")
    if len(field.rejected):
        page.say(f"**Warning: {page.count(len(field.rejected), 'row')} set aside.** These play no matches:")
        page.show(field.rejected if field.names else field.rejected.drop(columns="name"), rows=200)
