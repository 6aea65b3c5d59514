"""The CSV tables of commit ed1754a's default runs. nbval's run of each chapter must still write them."""

import csv
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

RELEASED = json.loads((Path(__file__).parent / "released/tables.json").read_text(encoding="utf-8"))
_FOLDER = pytest.StashKey()


def headers(folder):
    """Return the columns of each table in a folder."""
    return {
        path.stem: next(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
        for path in sorted(folder.glob("*.csv"))
    }


class TablesAreKept(pytest.Item):
    """A test that follows the last cell of a chapter."""

    @staticmethod
    def folder_of(item):
        """Return where the chapter of a test writes its tables."""
        if _FOLDER not in item.parent.stash:
            item.parent.stash[_FOLDER] = folder = TemporaryDirectory()
            item.config.add_cleanup(folder.cleanup)
        return Path(item.parent.stash[_FOLDER].name)

    def runtest(self):
        written = headers(self.folder_of(self))
        released = RELEASED.get(f"{self.path.parent.name}/{self.path.stem}", {})
        # A table may gain columns, after its released ones.
        assert {name: written.get(name, [])[: len(columns)] for name, columns in released.items()} == released
