"""The mean and s.d. of a unit's score when the entry is random."""

import functools
import math

import numpy as np

import phosphobench as pb
from phosphobench.arrays import Bools, Floats
from phosphobench.model.board import seeded
from phosphobench.numerics.statistics import average_ranks
from phosphobench.storage.cache import memoized

NETWORKS = 100_000
_CELLS_AT_A_TIME = 200_000


def null(dataset: pb.Dataset, unit: str) -> tuple[float, float]:
    """It depends on the gold's shape and never on a run's seed, so a score's z is always the same."""
    if dataset.task == "forecast":
        return _random_predictions(dataset, unit)
    labels = dataset.labels[unit]
    if isinstance(dataset.gold, pb.DescendantGold):
        return descendant_null(labels, dataset.gold.targets[unit][dataset.gold.kept(unit)])
    # Independent edge weights give the Mann-Whitney null, whose moments are known exactly.
    return 0.5, math.sqrt((len(labels) + 1) / (12 * labels.sum() * (~labels).sum()))


def random_descendant_scores(nodes: int, targets: int, count: int, rng: np.random.Generator) -> Floats:
    """Networks × nodes, the targets first and the rest in falling order, for independent uniform weights.

    Drawn without the networks, by Sellke's construction. Take an edge's cost as −log(weight). A node is
    reached at cost c once its resistance, an exponential variable, is below c times the number of nodes
    reached so far. So n numbers stand for the n² weights, and the distribution is exactly the same.
    """
    others = nodes - targets
    resistances = np.cumsum(rng.standard_exponential((count, others)) / np.arange(others, 0, -1), axis=1)
    reached = np.arange(targets, nodes + 1)
    costs = np.zeros((count, others + 1))
    np.maximum.accumulate(resistances / reached[:-1], axis=1, out=costs[:, 1:])
    # A target is scored by an edge into it, from any node that was reached.
    own = [
        np.maximum(costs, rng.standard_exponential((count, 1)) / reached).min(axis=1) for _ in range(targets)
    ]
    return np.exp(-np.column_stack([*own, costs[:, 1:]]))


@functools.cache
@memoized
def _rank_moments(nodes: int, targets: int) -> tuple[float, float, float, float]:
    """Of centred ranks: a target's mean and mean square, two targets' mean product, another's mean square."""
    rng, sums = seeded(0, "null", str(nodes), str(targets)), np.zeros(4)
    step = max(_CELLS_AT_A_TIME // nodes, 1)
    for start in range(0, NETWORKS, step):
        ranks = (
            average_ranks(random_descendant_scores(nodes, targets, min(step, NETWORKS - start), rng))
            - (nodes + 1) / 2
        )
        own, squares = ranks[:, :targets].sum(axis=1), (ranks[:, :targets] ** 2).sum()
        sums += own.sum(), squares, own @ own - squares, (ranks[:, targets:] ** 2).sum()
    counts = targets, targets, max(targets * (targets - 1), 1), max(nodes - targets, 1)
    mean, square, product, other_square = (sums / counts / NETWORKS).tolist()
    return mean, square, product, other_square


def descendant_null(labels: Bools, targets: Bools) -> tuple[float, float]:
    """From 100,000 random networks, averaged over all orders of the nodes, which are exchangeable.

    AUROC is linear in the ranks. Centred ranks sum to 0, so it can be written in the weights `a` below.
    """
    count, others = int(targets.sum()), int((~targets).sum())
    mean, square, product, other_square = _rank_moments(len(labels), count)
    a = labels / (labels.sum() * (~labels).sum())
    if others:
        a = a - a[~targets].mean()
    own, rest = a[targets], a[~targets]
    variance = (own @ own) * (square - product) + own.sum() ** 2 * (product - mean**2)
    if others > 1:
        other_product = (count * square + count * (count - 1) * product - others * other_square) / (
            others * (others - 1)
        )
        variance += (rest @ rest) * (other_square - other_product)
    return 0.5 + float(own.sum()) * mean, math.sqrt(max(variance, 0))


def _random_predictions(dataset: pb.Dataset, unit: str) -> tuple[float, float]:
    """Each value is predicted by a draw from the training values of the block's node.

    The squared errors are then independent, with exact moments; the root follows by the delta method.
    """
    cells = dataset.cells[unit]
    truth = np.concatenate([dataset.gold.values[name][rows, column] for name, rows, column in cells])  # type: ignore[union-attr]
    pool = np.concatenate([dataset[name].values.to_numpy()[:, column] for name, _, column in cells])
    squares = (truth[:, None] - pool[~np.isnan(pool)]) ** 2
    mean, variance = squares.mean(), squares.var(axis=1).sum() / len(truth) ** 2
    if mean == 0:
        return 0.0, 0.0
    return math.sqrt(mean) * (1 - variance / (8 * mean**2)), math.sqrt(variance / (4 * mean))
