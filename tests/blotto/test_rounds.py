import functools
import http.server
import threading
import warnings

import pooch
import pytest

from gamesbook import blotto
from gamesbook.blotto import rounds


@pytest.mark.parametrize(("number", "entries", "castles"), [(3, 1321, 10), (4, 938, 10), (5, 895, 13)])
def test_later_rounds_from_a_local_folder(shared, monkeypatch, number, entries, castles):
    monkeypatch.setenv("GAMESBOOK_DATA", str(shared("riddler/clean")))
    field = blotto.riddler(number)
    assert (len(field), field.rules) == (entries, blotto.Rules(range(1, castles + 1), 100))


@pytest.mark.parametrize(
    ("number", "rows", "legal"), [(1, 1387, 1387), (2, 932, 931), (3, 1466, 1392), (4, 1013, 961)]
)
def test_files_as_first_posted(shared, number, rows, legal):
    with warnings.catch_warnings(record=True, action="always") as caught:
        field = blotto.read_field(shared(f"riddler/raw/round-{number}.csv"))
    assert (len(field), len(field.rejected), field.rules) == (legal, rows - legal, blotto.Rules())
    assert sorted([*field.rows, *field.rejected.row]) == list(range(2, rows + 2))
    assert len(caught) == (rows > legal)


def test_shipped_rounds_are_the_ones_first_posted(shared, round_1, round_2):
    for number, shipped in ((1, round_1), (2, round_2)):
        with warnings.catch_warnings(action="ignore"):
            posted = blotto.read_field(shared(f"riddler/raw/round-{number}.csv"))
        assert shipped.plans.tolist() == posted.plans.tolist()
    assert (round_1.plans.sum(axis=1) < 100).sum() == 38


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A folder served on loopback in place of GitHub, and an empty cache."""
    folder = tmp_path / "served"
    folder.mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(rounds, "_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("GAMESBOOK_DATA", raising=False)
        yield folder
        server.shutdown()


def test_a_download_is_cached(shared, served):
    file = served / "castle-solutions-4.csv"
    file.write_bytes(shared("riddler/clean/castle-solutions-4.csv").read_bytes())
    assert len(blotto.riddler(4)) == 938
    file.unlink()
    assert len(blotto.riddler(4)) == 938


def test_a_failed_download_says_how_to_supply_the_file(served):
    with pytest.raises(blotto.FieldError, match=r"castle-solutions-3\.csv.*GAMESBOOK_DATA"):
        blotto.riddler(3)


def test_an_altered_file_is_refused_wherever_it_comes_from(served, monkeypatch):
    (served / "castle-solutions-3.csv").write_text("50,50\n40,60\n")
    with pytest.raises(blotto.FieldError, match="SHA-256"):
        blotto.riddler(3)
    monkeypatch.setenv("GAMESBOOK_DATA", str(served))
    with pytest.raises(blotto.FieldError, match="SHA-256"):
        blotto.riddler(3)
    with pytest.raises(blotto.FieldError, match=r"has no castle-solutions-4\.csv"):
        blotto.riddler(4)


@pytest.mark.parametrize("number", [0, 6, "one", 1.5])
def test_there_are_five_rounds(number):
    with pytest.raises(ValueError, match="Riddler round"):
        blotto.riddler(number)
