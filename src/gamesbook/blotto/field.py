"""A field: the legal entries of one tournament, and the rows that were set aside."""

import unicodedata
import warnings
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from gamesbook._core.annotations import checked_except
from gamesbook._core.checks import is_list
from gamesbook.blotto.rules import Integers, Rules, whole_proportions

MAX_ENTRIES = 250_000
_MOST_WEIGHT = 2**30  # sums of weights stay within an int32


class FieldError(ValueError):
    """A file or table cannot be taken as a field."""


class FieldWarning(UserWarning):
    """Some rows were set aside, or a file was read in a way that deserves a look."""


def name_key(name: str) -> str:
    """Return what two spellings of one name share: case, Unicode form and spacing make no difference.

    >>> from gamesbook.blotto.field import name_key
    >>> name_key(" Red  TEAM") == name_key("RedTeam")
    True
    """
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return "".join(folded.split())


@checked_except("plans", "rules", "names", "weights", "castle_names", "entries")
@dataclass(frozen=True, init=False, eq=False, repr=False)
class Field:
    """The entries of a tournament. Identical entries stay separate.

    Parameters
    ----------
    plans : array_like
        One row an entry, one column a castle.
    rules : Rules
        The game. An illegal row goes to `rejected`, with a `FieldWarning`.
    names : list of str or None
        One name a row.
    weights : array_like or None
        How many opponents each row stands for: any numbers, none negative. Records then add up weights
        instead of counting matches.
    castle_names : list of str or None
        One label a castle, for tables and figures.
    strict
        Raise `FieldError` on an illegal row instead.
    rows : list of int or None
        The number by which to report each row; 1, 2, 3 and so on by default.
    faults
        Reasons, by row number, to set rows aside whatever their numbers.
    notes : list of str
        Sentences on where the entries came from, for reports.
    cautions : list of str
        Sentences that an organiser should look at: doubts, and guesses that change a result. They join `notes`.
    strays
        As `faults`, for rows that are no entries at all, such as a row of averages.
    dropped
        As `strays`, for rows that are left out by choice. They cause no warning, and `strict` allows them.

    Attributes
    ----------
    plans : numpy.ndarray
        The legal entries, read-only, with shape (entries, castles). `names`, `weights` and `rows` match it.
    rejected : pandas.DataFrame
        The ``row``, ``name``, ``reason`` and ``cells`` of each row that was set aside.
    illegal : int
        How many of those rows are illegal entries, and not `strays` or `dropped`.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> rules = blotto.Rules([1, 2, 3], soldiers=6)
    >>> blotto.Field([[1, 2, 3], [0, 0, 6]], rules, names=["first", "second"])
    <Field: 2 entries, 3 castles, 6 soldiers>
    """

    plans: NDArray[Any]
    rules: Rules
    rejected: pd.DataFrame
    names: tuple[str, ...] | None
    weights: NDArray[np.float64] | None
    castle_names: tuple[str, ...] | None
    rows: NDArray[np.int64]
    notes: tuple[str, ...]
    cautions: tuple[str, ...]
    illegal: int

    def __init__(
        self,
        plans: ArrayLike,
        rules: Rules,
        *,
        names: Iterable[str] | None = None,
        weights: ArrayLike | None = None,
        castle_names: Iterable[str] | None = None,
        strict: bool = False,
        rows: Sequence[int] | None = None,
        faults: Mapping[int, str] | None = None,
        notes: Iterable[str] = (),
        cautions: Iterable[str] = (),
        strays: Mapping[int, str] | None = None,
        dropped: Mapping[int, str] | None = None,
    ) -> None:
        if not isinstance(rules, Rules):
            raise FieldError(f"rules must be a blotto.Rules, such as Rules([1, 2, 3], 10), not {rules!r}.")
        table = _as_table(plans)
        labels = _one_each(names, len(table), "names", "rows")
        numbers = np.arange(1, len(table) + 1) if rows is None else np.fromiter(rows, np.int64)
        if len(numbers) != len(table):
            raise FieldError(f"There are {len(numbers):,} row numbers for {len(table):,} rows.")

        reasons = find_faults(table, rules)
        no_entries = {**(strays or {}), **(dropped or {})}
        if stated := {**(faults or {}), **no_entries}:
            reasons |= {i: stated[row] for i, row in enumerate(numbers.tolist()) if row in stated}
        rejected = pd.DataFrame(
            [
                (numbers[i], labels[i] if labels else "", reasons[i], ", ".join(map(str, table[i])))
                for i in sorted(reasons)
            ],
            columns=["row", "name", "reason", "cells"],
        )
        _report(rejected, len(table), strict, list(dropped or ()))

        legal = [i for i in range(len(table)) if i not in reasons]
        kept = table[legal] if isinstance(table, np.ndarray) else [table[i] for i in legal]
        notes, cautions = tuple(notes), tuple(cautions)
        vars(self).update(
            plans=rules.from_units(rules.to_units(np.array(kept, dtype=float))),
            rules=rules,
            rejected=rejected,
            names=None if labels is None else tuple(labels[i] for i in legal),
            castle_names=_one_each(castle_names, rules.castles, "castle names", "castles"),
            weights=None if weights is None else _checked_weights(weights, len(table), legal),
            rows=numbers[legal],
            notes=notes + tuple(caution for caution in cautions if caution not in notes),
            cautions=cautions,
            illegal=sum(row not in no_entries for row in rejected["row"]),
        )
        self.plans.flags.writeable = self.rows.flags.writeable = False

    @property
    def units(self) -> Integers:
        """The plans, counted in the rules' steps."""
        return self.rules.to_units(self.plans)

    @cached_property
    def whole_weights(self) -> NDArray[np.int64]:
        """Whole numbers in the proportions of `weights`, with which all scores are computed exactly.

        Weights whose exact proportions would total more than 2**30 are rounded to that share of their total.
        """
        if self.weights is None:
            return np.ones(len(self), np.int64)
        distinct, which = np.unique(self.weights, return_inverse=True)
        if len(distinct) <= 1000:
            exact = np.array(whole_proportions(distinct.tolist()), dtype=object)[which]
            if exact.sum() <= _MOST_WEIGHT:
                return exact.astype(np.int64)
        return np.asarray(np.round(self.weights / self.weights.sum() * _MOST_WEIGHT), dtype=np.int64)

    def __len__(self) -> int:
        return len(self.plans)

    def __repr__(self) -> str:
        aside = f", {len(self.rejected):,} set aside" if len(self.rejected) else ""
        rules = self.rules
        return f"<Field: {len(self):,} entries, {rules.castles} castles, {rules.soldiers:,} soldiers{aside}>"

    def subset(self, entries: ArrayLike) -> "Field":
        """Return the field of the entries at the given positions, or where a mask is true."""
        selection = np.asarray(entries)
        if selection.ndim != 1 or (selection.size and selection.dtype.kind not in "biu"):
            raise FieldError(
                f"entries must list positions, such as [0, 2], or be a mask, not {entries!r:.60}."
            )
        chosen = np.arange(len(self))[selection if selection.size else []]
        names = None if self.names is None else [self.names[i] for i in chosen]
        return Field(
            self.plans[chosen],
            self.rules,
            names=names,
            weights=None if self.weights is None else self.weights[chosen],
            castle_names=self.castle_names,
            rows=self.rows[chosen].tolist(),
        )


def _as_table(plans: Any) -> NDArray[Any] | list[list[Any]]:
    """Return an array if every row is numeric and equally long, else the rows as they were given."""
    if not is_list(plans) and getattr(plans, "ndim", None) != 2:
        raise FieldError(f"plans must be rows of numbers, not {plans!r}. For a file, use read_field.")
    given: Any = plans if isinstance(plans, Sized) else list(plans)
    if len(given) > MAX_ENTRIES:
        raise FieldError(f"There are {len(given):,} entries, but the limit is {MAX_ENTRIES:,}.")
    if len(given) == 0:
        raise FieldError("A field needs at least one entry.")
    if isinstance(given, pd.DataFrame | np.matrix):
        given = np.asarray(given)
    if isinstance(given, np.ndarray) and given.ndim == 2 and given.dtype.kind in "iuf":
        return given
    if not all(type(row) is list or is_list(row) for row in given):
        raise FieldError("plans must have one row of numbers for each entry, such as [[1, 2, 3], [0, 0, 6]].")
    return [list(row) for row in given]


def find_faults(table: NDArray[Any] | list[list[Any]], rules: Rules) -> dict[int, str]:
    """Return the reason for each illegal row, by position. Plainly legal rows skip the slow check."""
    if isinstance(table, np.ndarray):
        sound = ((table >= 0) & (table <= rules.soldiers) & (table == np.floor(table))).all(axis=1)
        sound[sound] = table[sound].sum(axis=1) <= rules.soldiers
        suspects = np.flatnonzero(~sound | (table.shape[1] != rules.castles)).tolist()
    else:
        suspects = [i for i, row in enumerate(table) if not _plainly_legal(row, rules)]
    return {i: fault for i in suspects if (fault := rules.fault(list(table[i])))}


def _plainly_legal(row: Sequence[Any], rules: Rules) -> bool:
    whole = len(row) == rules.castles and set(map(type, row)) == {int}
    return whole and min(row) >= 0 and sum(row) <= rules.soldiers


def _checked_weights(weights: ArrayLike, rows: int, legal: list[int]) -> NDArray[np.float64]:
    given = np.asarray(weights)
    if given.shape != (rows,) or given.dtype.kind not in "iuf":
        raise FieldError(f"weights must be a list of {rows:,} numbers, one for each row.")
    if (bad := given[~(np.isfinite(given) & (given >= 0))]).size:
        raise FieldError(f"A weight must be a number, zero or more, not {bad[0]}.")
    kept = given[legal].astype(float)
    if not 0 < kept.sum() < np.inf:
        raise FieldError("The weights of the legal entries must have a finite total above zero.")
    kept.flags.writeable = False
    return kept


def _one_each(labels: Iterable[str] | None, count: int, what: str, of_what: str) -> tuple[str, ...] | None:
    if labels is None:
        return None
    if not is_list(labels):
        raise FieldError(f"The {what} must be a list, not {labels!r}.")
    listed = tuple(map(str, labels))
    if len(listed) != count:
        raise FieldError(f"There are {len(listed):,} {what} for {count:,} {of_what}.")
    return listed


def _report(rejected: pd.DataFrame, rows: int, strict: bool, dropped: list[int]) -> None:
    unwanted = rejected[~rejected["row"].isin(dropped)]
    if unwanted.empty and len(rejected) < rows:
        return
    row, _, reason, _ = (rejected if unwanted.empty else unwanted).iloc[0]
    first = f"row {row}: {reason}"
    if len(rejected) == rows:
        raise FieldError(f"No entry is legal. The first is {first}. Check the soldiers and the castles.")
    if strict:
        raise FieldError(f"Illegal entry in {first}. Correct it, or turn strict off to set it aside.")
    message = f"Set aside {len(unwanted):,} of {rows:,} rows, which play no matches. The first is {first}."
    warnings.warn(message, FieldWarning, stacklevel=4)
