from pathlib import Path

import pytest

from gamesbook.publishing import output


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()
    }


def test_publishing_replaces_its_own_files_and_no_others(tmp_path):
    out = fill(tmp_path / "out", {"a.html": "old", "tables/mine.csv": "mine"})
    output.publish(fill(tmp_path / "new", {"a.html": "new", "tables/b.csv": "new"}), out)
    assert contents(out) == {"a.html": "new", "tables/b.csv": "new", "tables/mine.csv": "mine"}


def test_a_file_that_cannot_be_replaced_undoes_the_rest(tmp_path, monkeypatch):
    before = {"a.html": "old", "z.csv": "old"}
    out, replace = fill(tmp_path / "out", before), Path.replace

    def locked(source, target):
        if source == out / "z.csv":
            raise PermissionError("open in a spreadsheet")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(PermissionError):
        output.publish(fill(tmp_path / "new", {"a.html": "new", "b.html": "new", "z.csv": "new"}), out)
    assert contents(out) == before


def test_a_file_is_not_an_output_folder(tmp_path):
    with pytest.raises(ValueError, match="is a file"):
        output.check_folder(fill(tmp_path, {"report": "mine"}) / "report" / "inner")
