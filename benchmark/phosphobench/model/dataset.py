"""A benchmark task: training data for methods, and the gold that only scorers see."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from phosphobench.arrays import Bools, Floats, Ints
from phosphobench.model.context import Context, Request
from phosphobench.model.gold import CourseGold, Gold

Task: TypeAlias = Literal["network", "forecast"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Published:
    """The teams of a challenge."""

    scores: pd.DataFrame
    """Teams × units, in the dataset's main metric."""
    gold: Gold | None = None
    """The gold that the teams were scored on, where it is not the dataset's."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    contexts: tuple[Context, ...]
    """The training data."""
    name: str = ""
    gold: Gold | None = None
    requests: Mapping[str, Request] = field(default_factory=dict)
    """By context. A dataset that has them is a forecasting task."""
    unranked: tuple[str, ...] = ()
    """Units that are scored, but left out of means and ranks."""
    published: Published | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Other spellings of node names that submissions may use."""
    held_out: tuple[Context, ...] = ()
    """The samples behind the gold, where the dataset has them."""
    structure: Mapping[str, Floats] = field(default_factory=dict)
    """By context, the true network of a simulation."""
    splits: tuple["Dataset", ...] = ()
    """Tasks that a run scores in place of this dataset, such as one for each held-out inhibitor."""
    notes: tuple[str, ...] = ()
    """What was read and assumed."""
    checksums: Mapping[str, str] = field(default_factory=dict)
    """The SHA-256 of each source file."""

    @property
    def task(self) -> Task:
        return "forecast" if self.requests else "network"

    @property
    def metric(self) -> str:
        """The main metric."""
        return "rmse" if self.requests else "auroc"

    @cached_property
    def by_name(self) -> dict[str, Context]:
        return {context.name: context for context in self.contexts}

    def __getitem__(self, name: str) -> Context:
        return self.by_name[name]

    @cached_property
    def labels(self) -> dict[str, Bools]:
        """For a network task, the gold labels of each context that has both classes."""
        if self.gold is None or isinstance(self.gold, CourseGold):
            return {}
        labels = {name: self.gold.labels(name) for name in self.gold.contexts if name in self.by_name}
        return {name: truth for name, truth in labels.items() if truth.any() and not truth.all()}

    @cached_property
    def cells(self) -> dict[str, list[tuple[str, Ints, int]]]:
        """For a forecasting task, where each block's scored values are: (context, rows, column)."""
        if not isinstance(self.gold, CourseGold):
            return {}
        inhibitors = {
            name: request.samples["inhibitor"].to_numpy(str) for name, request in self.requests.items()
        }
        cells: dict[str, list[tuple[str, Ints, int]]] = {}
        for unit, block in self.gold.blocks.items():
            for name in filter(self.by_name.__contains__, block.contexts):
                column = self[name].nodes.index(block.node)
                known = ~np.isnan(self.gold.values[name][:, column])
                if len(rows := np.flatnonzero(known & (inhibitors[name] == block.inhibitor))):
                    cells.setdefault(unit, []).append((name, rows, column))
        return cells

    @property
    def ranked_units(self) -> list[str]:
        """The contexts or blocks that count in means and ranks."""
        return [unit for unit in self.labels or self.cells if unit not in self.unranked]

    def only(self, names: Sequence[str]) -> "Dataset":
        """The dataset cut down to some contexts. The published teams had them all, so they are dropped."""
        contexts = tuple(context for context in self.contexts if context.name in names)
        return (
            self if len(contexts) == len(self.contexts) else replace(self, contexts=contexts, published=None)
        )

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self.contexts)} contexts>"
