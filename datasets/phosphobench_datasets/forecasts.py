"""The parts of a forecasting task."""

import itertools
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from phosphobench.arrays import Floats
from phosphobench.model.context import Context, Request
from phosphobench.model.measurements import Measurements


def request_for(context: Context, targets: Mapping[str, tuple[str, ...]]) -> Request:
    """Ask for every stimulus and time of the training data, under each unseen inhibitor."""
    treatments = sorted({(condition.cell_line, condition.stimulus) for condition in context.conditions})
    times = sorted(set(context.samples["time"]))
    rows = [
        (*treatment, inhibitor, time)
        for inhibitor, treatment, time in itertools.product(targets, treatments, times)
    ]
    return Request(
        samples=pd.DataFrame(rows, columns=["cell_line", "stimulus", "inhibitor", "time"]), targets=targets
    )


def requested_values(request: Request, nodes: Sequence[str], tests: Iterable[Measurements]) -> Floats:
    """The request's samples × nodes: replicate-averaged log2 test data, NaN where there is none."""
    keys = zip(
        *(request.samples[column].tolist() for column in ("stimulus", "inhibitor", "time")), strict=True
    )
    row_of = {key: row for row, key in enumerate(keys)}
    values = np.full((len(row_of), len(nodes)), np.nan)
    for test in tests:
        courses, columns = test.courses(), [test.nodes.index(node) for node in nodes]
        for condition, course in zip(courses.conditions, courses.mean, strict=True):
            for time, means in zip(courses.times, course, strict=True):
                if (row := row_of.get((condition.stimulus, condition.inhibitor, time))) is not None:
                    values[row] = means[columns]
    return values
