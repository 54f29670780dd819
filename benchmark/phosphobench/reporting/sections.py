"""The parts of the report."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import pandas as pd

from phosphobench.reporting.figure import Figure

_MOST_ROWS = 100


@dataclass(frozen=True, eq=False)
class Table:
    """A DataFrame on the page, without its index."""

    frame: pd.DataFrame
    _: KW_ONLY
    title: str = ""
    caption: str = ""
    wide: bool = True
    folded: bool = False
    """Whether it stays closed until its title is clicked."""

    @property
    def numeric(self) -> list[bool]:
        return [dtype.kind in "iuf" for dtype in self.frame.dtypes]

    @property
    def rows(self) -> list[list[str]]:
        """The first rows, as text."""
        return [list(map(_cell, row)) for row in self.frame.head(_MOST_ROWS).to_numpy(object)]


def _cell(value: Any) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return format(value, ".1e" if 0 < abs(value) < 5e-4 else "z.3f")
    return str(value)


@dataclass(frozen=True, eq=False)
class Section:
    """A titled part of the page, with a place in its navigation. All of its text is shown as text."""

    title: str
    lead: str = ""
    """One sentence on how to read it."""
    parts: Sequence[Figure | Table | str] = ()
    """Figures, tables and paragraphs."""
    dataset: str | None = None
    """The dataset under whose tab it belongs, if it is not about the whole run."""
