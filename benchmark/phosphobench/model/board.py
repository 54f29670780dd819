"""What scorers are handed: the outputs of every entrant on one dataset."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from phosphobench.arrays import Floats
from phosphobench.errors import resolve
from phosphobench.model.dataset import Dataset
from phosphobench.model.gold import CourseGold

Kind: TypeAlias = Literal["method", "control", "submission", "ensemble"]
WHOLE_DATASET = "all"


def seeded(seed: int, *purpose: str) -> np.random.Generator:
    """A generator that depends on the seed and the purpose alone, never on what else runs."""
    return np.random.default_rng([seed, *(zlib.crc32(word.casefold().encode()) for word in purpose)])


@dataclass(frozen=True, eq=False, kw_only=True)
class Entry:
    """One method's, submission's or ensemble's outputs on a dataset."""

    dataset: Dataset
    name: str
    outputs: Mapping[str, Floats]
    """By context: a network, or the request's samples × nodes in log2. Failed contexts are absent."""
    kind: Kind = "method"
    parameters: Mapping[str, Any] = field(default_factory=dict)

    @property
    def complete(self) -> bool:
        return self.dataset.by_name.keys() <= self.outputs.keys()

    def frame(self, context: str) -> pd.DataFrame:
        """One context's output, with labels."""
        context = resolve("context", context, self.outputs, place=self.name)
        nodes = list(self.dataset[context].nodes)
        request = self.dataset.requests.get(context)
        index = (
            pd.MultiIndex.from_frame(request.samples[["inhibitor", "stimulus", "time"]]) if request else nodes
        )
        return pd.DataFrame(self.outputs[context], index=index, columns=nodes)

    @cached_property
    def items(self) -> dict[str, Floats]:
        """By unit, what is scored: the scores that go with `dataset.labels`, or a block's errors."""
        gold = self.dataset.gold
        if gold is None:
            return {}
        if not isinstance(gold, CourseGold):
            return {
                name: gold.items(name, self.outputs[name])
                for name in self.dataset.labels
                if name in self.outputs
            }
        errors = {
            name: self.outputs[name] - gold.values[name] for name in gold.values if name in self.outputs
        }
        return {
            unit: np.concatenate([errors[name][rows, column] for name, rows, column in cells])
            for unit, cells in self.dataset.cells.items()
            if all(name in errors for name, _, _ in cells)
        }


@dataclass(eq=False, kw_only=True)
class Board:
    """A dataset with its entries, and the scores and tables made of them so far."""

    dataset: Dataset
    entries: list[Entry]
    seed: int = 0
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """The dataset's."""
    scores: dict[str, dict[str, Mapping[str, float]]] = field(default_factory=dict)
    """Metric → entry → unit → value."""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)

    def matrix(self, metric: str | None = None) -> pd.DataFrame:
        """Entries × ranked units in a metric (default: the main one), NaN where an entry failed."""
        units, scores = self.dataset.ranked_units, self.scores.get(metric or self.dataset.metric, {})
        rows = [[scores.get(entry.name, {}).get(unit, np.nan) for unit in units] for entry in self.entries]
        return pd.DataFrame(rows, index=[entry.name for entry in self.entries], columns=units, dtype=float)

    def rng(self, *purpose: str) -> np.random.Generator:
        return seeded(self.seed, *purpose)
