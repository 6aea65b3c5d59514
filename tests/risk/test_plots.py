import numpy as np
import pytest

from gamesbook import risk
from gamesbook.risk import plots


@pytest.mark.parametrize(("a", "d", "retreat_at"), [(10, 10, 0), (10, 10, 4), (853, 1000, 0)])
def test_survivor_bars_add_up_to_each_sides_chance(a, d, retreat_at):
    result = risk.battle(a, d, retreat_at=retreat_at)
    bars = plots.outcomes(result).patches
    assert sum(bar.get_height() for bar in bars) == pytest.approx(1, abs=0.002)
    assert sum(bar.get_height() for bar in bars if bar.get_x() > 0) == pytest.approx(
        result.win_probability, abs=0.002
    )


def test_break_even_line_is_the_army_needed_for_an_even_chance():
    line = plots.win_map(risk.win_table(30, 30)).patches[0].get_data().values
    assert np.ceil(line).tolist() == [risk.armies_needed(d, 0.5) for d in range(1, 31)]


def test_diagram_shows_every_state_and_move():
    texts = [text.get_text() for text in plots.chain_diagram(risk.markov_chain(2, 1)).texts]
    assert sorted(filter(None, texts)) == [
        "0 v 1",
        "0.42",
        "0.42",
        "0.58",
        "0.58",
        "1 v 0",
        "1 v 1",
        "2 v 0",
        "2 v 1",
    ]
