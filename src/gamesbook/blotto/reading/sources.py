"""Open a path, an open file or a DataFrame as a sheet."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import IO

import pandas as pd

from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading.cells import as_text, is_number
from gamesbook.blotto.reading.sheets import MAX_BYTES, Sheet, check_size, collect
from gamesbook.blotto.reading.text import open_text
from gamesbook.blotto.reading.workbooks import SIGNATURES, SUFFIXES, open_workbook

Source = str | os.PathLike[str] | pd.DataFrame | IO[str] | IO[bytes]


def title(source: Source) -> str:
    """Return what to call `source` in a message."""
    if isinstance(source, str | os.PathLike):
        return str(Path(source).expanduser())
    if isinstance(source, pd.DataFrame):
        return "The DataFrame"
    if not hasattr(source, "read"):
        raise ValueError(f"path must be the path of a file, an open file or a DataFrame, not {source!r:.60}.")
    return name if isinstance(name := getattr(source, "name", None), str) else "The file"


def open_sheet(source: Source, sheet: str | None, encoding: str | None, soldiers: int | None) -> Sheet:
    """Read `source` as a sheet of entries."""
    opened = open_source(source, sheet)
    return opened if isinstance(opened, Sheet) else open_text(opened, encoding, soldiers)


def open_source(
    source: Source,
    sheet: str | None,
    is_numeric: Callable[[str], bool] = is_number,
    max_bytes: int | None = None,
) -> Sheet | str | bytes:
    """Return the sheet of a workbook or a DataFrame, or the contents of any other file.

    A path's suffix says whether it is a workbook, and an open file's first bytes do.
    """
    limit = max_bytes or MAX_BYTES
    if isinstance(source, pd.DataFrame):
        _refuse_a_sheet(sheet, "a DataFrame")
        return _from_frame(source)
    try:
        if isinstance(source, str | os.PathLike):
            path = Path(source).expanduser()
            if not path.is_file():
                raise FieldError("It is a folder, not a file." if path.is_dir() else "There is no such file.")
            _check_bytes(path.stat().st_size, limit)
            data: str | bytes = path.read_bytes()
            is_workbook = path.suffix.lower() in SUFFIXES
        else:
            data = source.read(limit + 1)
            _check_bytes(len(data), limit)
            is_workbook = isinstance(data, bytes) and data.startswith(SIGNATURES)
    except OSError as error:
        raise FieldError(f"It cannot be read: {error.strerror or error}.") from error
    except UnicodeError as error:
        raise FieldError(
            "It is not text in the encoding that it was opened with. Open it with 'rb'."
        ) from error
    if is_workbook and isinstance(data, bytes):
        return open_workbook(data, sheet, is_numeric)
    _refuse_a_sheet(sheet, "a text file")
    return data


def _check_bytes(size: int, limit: int) -> None:
    if size > limit:
        raise FieldError(f"It takes {size / 1e6:,.0f} MB or more, but the limit is {limit // 10**6} MB.")


def _refuse_a_sheet(sheet: str | None, kind: str) -> None:
    if sheet is not None:
        raise FieldError(f"It is {kind}, so it has no sheet {sheet!r}. Leave sheet out.")


def _from_frame(frame: pd.DataFrame) -> Sheet:
    """Lay `frame` out as a file, less any index or header that only counts from 0."""
    check_size(*frame.shape)
    labels: list[object] = list(frame.columns)
    headed = labels != list(range(len(labels)))
    rows = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    if frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index):
        labels = [frame.index.name or "", *labels]
        rows = [[key, *row] for key, row in zip(frame.index, rows, strict=True)]
    sheet = collect(enumerate((map(as_text, row) for row in [labels] * headed + rows), start=1))
    # Labels that are text may be an entry that pandas took for a header, so they are judged as in a file.
    return replace(sheet, header=1 if headed and any(type(label) is int for label in labels) else None)
