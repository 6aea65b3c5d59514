"""One class of settings for each part: the only place where a chapter's parameter is converted and checked."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from importlib import import_module
from types import NoneType
from typing import get_args

from gamesbook.chapters.parameters import optional


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Parameters, given as a reader types them or as Python objects, and held as plain values.

    Each field is ``Annotated[type, converter]``, with the chapters' default. It takes None if its type does.
    """

    def __post_init__(self) -> None:
        for field in fields(self):
            kind, converter = get_args(field.type)
            convert = optional(converter) if NoneType in get_args(kind) else converter
            object.__setattr__(self, field.name, convert(field.name, getattr(self, field.name)))

    def check(self, chapters: Collection[str]) -> None:
        """Load what the named `chapters` will load, and raise ValueError now if the parameters do not fit it."""
        raise NotImplementedError


def settings_class(part: str) -> type[Settings]:
    """Return the class of a part, such as `RiskSettings` for "risk", or of a notebook of "own", and load no other."""
    found: type[Settings] = getattr(import_module(f"{__name__}.{part}"), f"{part.title()}Settings")
    return found
