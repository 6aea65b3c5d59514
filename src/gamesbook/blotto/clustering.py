"""Families of similar plans, by k-means."""

import dataclasses

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook.blotto.field import Field
from gamesbook.blotto.scoring import as_tuples, standings

_MOST_FAMILIES = 8
_SILHOUETTE_SAMPLE = 3000  # the silhouette takes time quadratic in the entries


@checked
@dataclasses.dataclass(frozen=True, eq=False)
class Families:
    """A field divided into families, numbered from 1 by falling mean score.

    Attributes
    ----------
    table
        For each family: ``entries``, their ``share`` of the field, their mean ``score``, and
        ``typical``, the real entry nearest to the family's centre.
    labels : numpy.ndarray
        The family of each entry, in the order of ``field.plans``.
    silhouettes
        The mean silhouette for each number of families tried: near 1 for separate groups, near 0 for none.
    """

    table: pd.DataFrame
    labels: NDArray[np.int64] = dataclasses.field(repr=False)
    silhouettes: "pd.Series[float]" = dataclasses.field(repr=False)

    def _repr_html_(self) -> str:
        return self.table.to_html()


@checked
def families(field: Field, count: int | None = None, seed: int = 0) -> Families:
    """Return the entries grouped into families by the shape of their plans.

    K-means runs on the square roots of the troop counts, so that 0 against 4 soldiers is as large a
    difference as 25 against 49. Unless `count` is given, the number of families from 2 to 8 with the best
    silhouette is used. A field too small or too uniform to divide is one family. Weights count in
    the scores, but not in the grouping.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> plans = [[9, 1, 0], [8, 2, 0], [9, 0, 1], [0, 1, 9], [0, 2, 8], [1, 0, 9]]
    >>> blotto.families(blotto.Field(plans, blotto.Rules([1, 2, 4], 10))).labels.tolist()
    [2, 2, 2, 1, 1, 1]
    """
    from sklearn.cluster import KMeans  # slow to import

    seed = whole_number(seed, "seed", 0) % 2**32
    shapes = np.sqrt(field.plans)
    distinct = len(np.unique(field.plans, axis=0))
    if count is None:
        counts = list(range(2, min(_MOST_FAMILIES, distinct, len(field) // 3) + 1)) or [1]
    else:
        counts = [whole_number(count, "The number of families", 1, distinct)]
    found = {k: KMeans(k, n_init=10, random_state=seed).fit_predict(shapes) for k in counts}
    sample = np.random.default_rng(seed).permutation(len(field))[:_SILHOUETTE_SAMPLE]
    silhouettes = pd.Series(
        {k: _silhouette(shapes[sample], found[k][sample]) for k in counts}, name="silhouette"
    )
    clusters = found[counts[int(silhouettes.fillna(-1).argmax())]]

    score = standings(field)["score"].sort_index()
    order = score.groupby(clusters, sort=False).mean().round(12).sort_values(ascending=False, kind="stable")
    labels = np.argsort(order.index.to_numpy())[clusters] + 1
    members = score.groupby(labels)
    table = pd.DataFrame({"entries": members.size(), "score": members.mean()}).rename_axis("family")
    table.insert(1, "share", table["entries"] / len(field))
    table["typical"] = as_tuples(field.plans[[_most_central(shapes, labels == k) for k in table.index]])
    return Families(table, labels, silhouettes.rename_axis("families"))


def _silhouette(shapes: NDArray[np.float64], labels: NDArray[np.int64]) -> float:
    from sklearn.metrics import silhouette_score  # slow to import

    return float(silhouette_score(shapes, labels)) if 1 < len(set(labels)) < len(labels) else np.nan


def _most_central(shapes: NDArray[np.float64], members: NDArray[np.bool_]) -> int:
    distance = np.linalg.norm(shapes[members] - shapes[members].mean(axis=0), axis=1)
    return int(np.flatnonzero(members)[distance.round(9).argmin()])
