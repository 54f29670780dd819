"""Whether a ranking holds on random halves of the test data."""

import numpy as np
import pandas as pd

import phosphobench as pb
from phosphobench.arrays import Floats
from phosphobench_scorers.metrics import reweighted
from phosphobench_scorers.ranks import places, unit_ranks

DRAWS = 100
ROBUST_SHARE = 0.75


def halves(count: int, draws: int, rng: np.random.Generator) -> Floats:
    """Draws × items: 1 for a random half, rounded up, and 0 for the rest."""
    return rng.permuted(np.tile(np.arange(count) < (count + 1) // 2, (draws, 1)), axis=1).astype(float)


def ranks_on_half_of_units(scores: Floats, metric: str, draws: int, rng: np.random.Generator) -> Floats:
    """Draws × entries: sums of ranks, from entries × units."""
    return np.asarray(halves(scores.shape[1], draws, rng) @ unit_ranks(scores.T, metric))


def _ranks_on_half_of_items(board: pb.Board) -> Floats:
    dataset, total = board.dataset, np.zeros((DRAWS, len(board.entries)))
    for unit in dataset.ranked_units:
        rng = board.rng("robustness", unit)
        if isinstance(dataset.gold, pb.EdgeGold):
            labels = dataset.labels[unit]
            weights: Floats = np.empty((DRAWS, len(labels)))
            for side in (labels, ~labels):
                weights[:, side] = halves(int(side.sum()), DRAWS, rng)
        elif dataset.task == "network":
            weights = halves(len(dataset.labels[unit]), DRAWS, rng)
        else:
            weights = halves(sum(len(rows) for _, rows, _ in dataset.cells[unit]), DRAWS, rng)
        # A half that lacks a class is NaN for all, and so favours nobody.
        total += unit_ranks(
            np.column_stack([reweighted(entry, unit, weights) for entry in board.entries]), dataset.metric
        )
    return total


def share_above(rank_sums: Floats) -> Floats:
    """Entries × entries: the share of draws in which the row outranks the column."""
    return np.asarray((rank_sums[:, :, None] < rank_sums[:, None, :]).mean(axis=0))


@pb.analysis
def robustness(board: pb.Board) -> dict[str, pd.DataFrame]:
    """The ranking on 100 random halves. An entry is robustly above another if it is so in 75% of them."""
    dataset, names = board.dataset, np.array([entry.name for entry in board.entries])
    if len(names) < 2:
        return {}
    forecast = dataset.task == "forecast"
    items = "points" if forecast else "edges" if isinstance(dataset.gold, pb.EdgeGold) else "nodes"
    schemes = {items: _ranks_on_half_of_items(board)}
    if len(dataset.ranked_units) > 1:
        sums = ranks_on_half_of_units(
            board.matrix().to_numpy(), dataset.metric, DRAWS, board.rng("robustness")
        )
        schemes["blocks" if forecast else "contexts"] = sums
    first, second = np.nonzero(~np.eye(len(names), dtype=bool))
    pairs, intervals = [], []
    for scheme, sums in schemes.items():
        share = share_above(sums)[first, second]
        columns = {
            "method": names[first],
            "other": names[second],
            "share": share,
            "robust": share >= ROBUST_SHARE,
        }
        pairs.append(pd.DataFrame({"scheme": scheme, **columns}))
        low, median, high = np.quantile(places(sums), [0.025, 0.5, 0.975], axis=0, method="nearest")
        intervals.append(
            pd.DataFrame({"scheme": scheme, "method": names, "low": low, "median": median, "high": high})
        )
    return {
        "robustness": pd.concat(pairs, ignore_index=True),
        "rank_intervals": pd.concat(intervals, ignore_index=True),
    }
