"""How good one entry is, unit by unit."""

import numpy as np
import pandas as pd

import phosphobench as pb
from phosphobench.arrays import Bools, Floats, divide
from phosphobench.numerics import statistics

_FALSE_POSITIVE_RATES = np.linspace(0, 1, 51)


@pb.scorer
def auroc(entry: pb.Entry) -> dict[str, float]:
    """Area under the ROC curve of the descendant scores or the edges. Ties count half."""
    return {
        unit: float(statistics.auroc(scores, entry.dataset.labels[unit]))
        for unit, scores in entry.items.items()
    }


@pb.scorer
def aupr(entry: pb.Entry) -> dict[str, float]:
    """Area under the precision-recall curve, as average precision."""
    return {
        unit: average_precision(scores, entry.dataset.labels[unit]) for unit, scores in entry.items.items()
    }


@pb.scorer(task="forecast")
def rmse(entry: pb.Entry) -> dict[str, float]:
    """Root mean squared error of the log2 values in a block."""
    return {unit: float(np.sqrt(np.mean(errors**2))) for unit, errors in entry.items.items()}


def _at_least(scores: Floats, thresholds: Floats) -> Floats:
    return np.asarray(len(scores) - np.searchsorted(np.sort(scores), thresholds), float)


def average_precision(scores: Floats, labels: Bools) -> float:
    """The mean, over the positives, of the precision among all that score at least as much."""
    return float(np.mean(_at_least(scores[labels], scores[labels]) / _at_least(scores, scores[labels])))


def reweighted(entry: pb.Entry, unit: str, weights: Floats) -> Floats:
    """The main metric with the unit's items counted as each row of `weights` says. NaN if it is undefined."""
    if unit not in entry.items:
        return np.full(len(weights), np.nan)
    items = entry.items[unit]
    if entry.dataset.task == "forecast":
        return np.sqrt(divide(weights @ items**2, weights.sum(axis=1)))
    labels = entry.dataset.labels[unit]
    negatives = np.flatnonzero(~labels)[np.argsort(items[~labels])]
    below = np.zeros((len(weights), len(negatives) + 1))
    np.cumsum(weights.take(negatives, axis=1), axis=1, out=below[:, 1:])
    beaten, not_above = (np.searchsorted(items[negatives], items[labels], side) for side in ("left", "right"))
    wins = (weights[:, labels] * (below[:, beaten] + below[:, not_above])).sum(axis=1) / 2
    return divide(wins, weights[:, labels].sum(axis=1) * below[:, -1])


@pb.analysis
def roc_curves(board: pb.Board) -> dict[str, pd.DataFrame]:
    """Each entry's ROC curve, averaged vertically over the ranked contexts."""
    if board.dataset.task != "network":
        return {}
    entries, rates = [entry for entry in board.entries if entry.complete], []
    for entry in entries:
        curves = []
        for unit in board.dataset.ranked_units:
            scores, labels = entry.items[unit], board.dataset.labels[unit]
            thresholds = np.append(np.inf, np.unique(scores)[::-1])
            false, true = (_at_least(scores[side], thresholds) / side.sum() for side in (~labels, labels))
            curves.append(np.interp(_FALSE_POSITIVE_RATES, false, true))
        rates.append(np.mean(curves, axis=0))
    table = {
        "method": np.repeat([entry.name for entry in entries], len(_FALSE_POSITIVE_RATES)),
        "false_positive_rate": np.tile(_FALSE_POSITIVE_RATES.round(2), len(entries)),
        "true_positive_rate": np.ravel(rates),
    }
    return {"roc": pd.DataFrame(table)}
