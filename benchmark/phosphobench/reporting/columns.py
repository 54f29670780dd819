"""Tables built from many small arrays, and packed for the page."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

_DIGITS = 4


def stacked(parts: Sequence[Mapping[str, Any]], **labels: Sequence[str]) -> pd.DataFrame:
    """One table from dicts of equally long arrays, in which a single value stands for a whole column.

    `labels` names the codes of a column. Many times faster than joining a DataFrame for each part.
    """
    lengths = [next(len(v) for v in part.values() if isinstance(v, np.ndarray)) for part in parts]
    columns = {}
    for name, first in parts[0].items():
        cells = [part[name] for part in parts]
        if isinstance(first, np.ndarray):
            values = np.concatenate(cells)
            columns[name] = (
                pd.Categorical.from_codes(values, labels[name])
                if name in labels
                else pd.Series(values, dtype=values.dtype)
            )
        elif isinstance(first, tuple):
            columns[name] = np.fromiter(cells, object).repeat(lengths)
        else:
            codes, levels = pd.factorize(np.array(cells, object))
            columns[name] = pd.Categorical.from_codes(codes.repeat(lengths), levels)
    return pd.DataFrame(columns)


def packed(table: pd.DataFrame) -> dict[str, dict[str, list[Any]]]:
    """Each column as its distinct `levels` and a code for each row; -1 is missing.

    Numbers keep four significant digits, or two decimals. A column of lists has only levels.
    """
    return {str(name): _packed(column) for name, column in table.items()}


def _packed(column: pd.Series) -> dict[str, list[Any]]:
    if len(column) and isinstance(column.iloc[0], list):
        return {"levels": column.tolist()}
    codes, levels = pd.factorize(
        _rounded(column.to_numpy(float, na_value=np.nan)) if column.dtype.kind == "f" else column
    )
    return {
        "levels": (levels.astype(str) if column.dtype.kind in "mM" else levels).tolist(),
        "codes": codes.tolist(),
    }


def _rounded(values: Any) -> Any:
    values = np.where(np.isfinite(values), values, np.nan)
    size = np.floor(np.log10(np.abs(values).clip(1e-290, 10)))
    factor = 10 ** (_DIGITS - 1 - size)
    return np.where(np.abs(values) < 1e15, np.round(values.clip(-1e15, 1e15) * factor) / factor, values)
