"""The five rounds of FiveThirtyEight's Battle for Riddler Nation (CC BY 4.0; see data/README.md)."""

import os
import warnings
from pathlib import Path

from gamesbook._core.checks import whole_number
from gamesbook._core.resources import DATA
from gamesbook.blotto.field import Field, FieldError
from gamesbook.blotto.reading.reader import read_field

_URL = (
    "https://raw.githubusercontent.com/fivethirtyeight/data/"
    "243811d9554da444b4e9d331c749fa7209e1e068/riddler-castles/"
)
_SHA256 = {
    3: "d926f0996f6cb8779c966f65965f7eb30cfabe29d95423477287745b64f475a3",
    4: "49f51653bdbb1f4962e4306a58a05f472d3f36117093dab923ec24fbdb4edf67",
    5: "070e23721257474a99b3ab444be51dc01b08d7d09ed191265eace931bc7eb55e",
}


def riddler(round: int) -> Field:
    """Return a round of the Riddler tournament, 1 to 5: 100 soldiers, and castles worth 1 to 10 (13 in round 5).

    Rounds 1 and 2 ship with the package; round 2 warns of its one illegal row. The others are downloaded
    once, checked and cached, or read from the folder that the variable ``GAMESBOOK_DATA`` names.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> blotto.riddler(1)
    <Field: 1,387 entries, 10 castles, 100 soldiers>
    """
    return read_field(round_file(round), soldiers=100)


def round_file(round: int) -> Path:
    """Return the file of a round, after downloading it if need be."""
    number = whole_number(round, "The Riddler round", 1, 5)
    return _fetch(number) if number in _SHA256 else DATA / f"riddler-{number}.csv"


def _fetch(number: int) -> Path:
    with warnings.catch_warnings(action="ignore"):  # in a notebook, its progress bar asks for ipywidgets
        import pooch

    name = f"castle-solutions-{number}.csv"
    if folder := os.environ.get("GAMESBOOK_DATA"):
        path = Path(folder).expanduser() / name
        if not path.is_file():
            raise FieldError(f"GAMESBOOK_DATA names {folder}, which has no {name}. Save {_URL}{name} there.")
        if pooch.file_hash(str(path)) != _SHA256[number]:
            raise FieldError(
                f"{path} is not the published file: its SHA-256 differs. Replace it with {_URL}{name}, "
                "or read it with read_field."
            )
        return path
    try:
        return Path(
            pooch.retrieve(_URL + name, _SHA256[number], fname=name, path=pooch.os_cache("gamesbook"))
        )
    except (OSError, ValueError) as error:
        cause = "its SHA-256 is wrong" if isinstance(error, ValueError) else type(error).__name__
        raise FieldError(
            f"Round {number} could not be downloaded ({cause}). Save {_URL}{name} in a folder, "
            "and set the environment variable GAMESBOOK_DATA to that folder."
        ) from error
