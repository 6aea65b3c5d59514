import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from gamesbook import blotto


def test_planted_families_are_found_and_ranked():
    rng = np.random.default_rng(0)
    shapes = np.array([[30, 30, 1, 1, 1, 1], [1, 1, 30, 30, 1, 1], [1, 1, 1, 1, 30, 30]]) / 64
    truth = rng.integers(3, size=90)
    field = blotto.Field(rng.multinomial(100, shapes[truth]), blotto.Rules(range(1, 7), 100))
    found = blotto.families(field)
    assert adjusted_rand_score(truth, found.labels) == 1
    margin = blotto.standings(field).margin.sort_index()
    assert found.table.score.tolist() == pytest.approx(margin.groupby(found.labels).mean().tolist())
    assert found.table.score.is_monotonic_decreasing
    for family, typical in found.table.typical.items():
        assert list(typical) in field.plans[found.labels == family].tolist()


def test_identical_entries_are_one_family():
    field = blotto.Field([[5, 5]] * 9, blotto.Rules([1, 2], 10))
    assert blotto.families(field).table.entries.tolist() == [9]
    with pytest.raises(ValueError, match="number of families"):
        blotto.families(field, count=2)
