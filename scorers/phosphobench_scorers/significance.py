"""Whether a score is better than chance."""

import math

import numpy as np
import pandas as pd

import phosphobench as pb
from phosphobench.arrays import Floats, divide
from phosphobench.numerics.statistics import benjamini_hochberg
from phosphobench_scorers.nulls import null

FDR = 0.05


def upper_tail(z: Floats) -> Floats:
    return np.asarray(np.vectorize(math.erfc, otypes=[float])(z / math.sqrt(2)) / 2)


@pb.analysis
def significance(board: pb.Board) -> dict[str, pd.DataFrame]:
    """z and one-sided p against random entries, and the FDR across each entry's own units.

    Adjusting across units, not across entries, keeps one method's q independent of which others ran.
    """
    scores = board.matrix()
    mean, sd = np.array([null(board.dataset, unit) for unit in scores.columns]).T
    z = divide(scores.to_numpy() - mean, sd) * (-1 if board.dataset.metric == "rmse" else 1)
    p = upper_tail(np.nan_to_num(z, nan=-np.inf))  # a failed unit stays a test, so that failing lowers no q
    q = np.array([benjamini_hochberg(row) for row in p])
    table = pd.DataFrame(
        {
            "method": scores.index.repeat(scores.shape[1]),
            "unit": np.tile(scores.columns, len(scores)),
            "score": scores.to_numpy().ravel(),
            "null_mean": np.tile(mean, len(scores)),
            "null_sd": np.tile(sd, len(scores)),
            **{name: values.ravel() for name, values in (("z", z), ("p", p), ("q", q))},
        }
    )
    counts = pd.DataFrame({"method": scores.index, "significant_units": (q < FDR).sum(axis=1)})
    return {"leaderboard": counts, "significance": table.dropna(subset="score").reset_index(drop=True)}
