"""The last three Blotto chapters claim no more than they show, and a report speaks only of its own entries."""

import numpy as np
import pytest
from reports import assert_reads_cleanly, text_of

from gamesbook import blotto, stored
from gamesbook.publishing import running
from gamesbook.publishing.contents import select


def prose_of(name):
    """Return the Markdown of a stored chapter, written and computed."""
    (chapter,) = select(name)
    parts = []
    for cell in chapter.read().cells:
        outputs = [output.get("data", {}).get("text/markdown", "") for output in cell.get("outputs", [])]
        parts += [cell.source] if cell.cell_type == "markdown" else outputs
    return " ".join(" ".join(parts).split())


def test_the_advice_to_blend_comes_with_its_limit():
    prose, record = prose_of("blotto/forecast"), stored.load("blotto-backtest")[0]
    opening, ending = prose.partition(" ## ")[0], prose.partition("## What to remember")[2]
    assert f"rests on only {record['round'].nunique()} rounds" in opening
    assert "not a proven winner" in opening
    assert "three rounds of one tournament" in ending
    assert "A few rounds cannot show that it is the best method" in ending


def test_the_forecast_chapter_reports_where_the_blend_fell_short():
    prose, record = prose_of("blotto/forecast"), stored.load("blotto-backtest")[0]
    leaders = record.method[record.groupby("round").place.idxmin()].tolist()
    assert f"best of the five in {leaders.count('blend')} of the {len(leaders)} rounds" in prose
    assert (record.place / record.entries).groupby(record.method).mean().min() > 0.05
    assert "none averaged a place in the top 5%" in prose


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
@pytest.mark.parametrize(
    ("chapter", "parameters"),
    [("confidence", {"resamples": 20, "folds": 2, "fold_starts": 5}), ("proof", {}), ("forecast", {})],
)
def test_a_report_keeps_to_its_own_entries_and_rules(tmp_path, chapter, parameters):
    np.savetxt(tmp_path / "office.csv", blotto.random_plans(blotto.Rules([1, 2, 3], 9), 12), "%d", ",")
    rules = {"field": tmp_path / "office.csv", "scoring": "race:3", "ties": "nobody"}
    (page,) = running.run(f"blotto/{chapter}", {**rules, "starts": 20, **parameters}, tmp_path)
    assert_reads_cleanly([page])
    text = text_of(page)
    assert "a tied castle goes to nobody" in text
    assert "the match stops as soon as" in text
    assert not [words for words in ("Riddler", "FiveThirtyEight", "split its points") if words in text]
    assert text.count("article") == 1, "the credit for the method"
    if chapter == "forecast":
        assert "the advice rests on only 3 rounds" in " ".join(text.split())
