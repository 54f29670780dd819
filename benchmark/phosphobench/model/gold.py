"""The three kinds of gold standard. Arrays are keyed by context name and are in its node order."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from phosphobench.arrays import Bools, Floats
from phosphobench.numerics.descendants import descendant_scores


@dataclass(frozen=True, eq=False, kw_only=True)
class DescendantGold:
    """Which nodes changed under a held-out inhibitor."""

    changed: Mapping[str, Floats]
    """0 or 1 for each node; NaN drops the node from the network before scoring."""
    targets: Mapping[str, Bools]
    """Marks the nodes that the inhibitor targets."""

    @property
    def contexts(self) -> list[str]:
        return list(self.changed)

    def kept(self, context: str) -> Bools:
        return ~np.isnan(self.changed[context])

    def labels(self, context: str) -> Bools:
        return np.asarray(self.changed[context][self.kept(context)] == 1)

    def items(self, context: str, networks: Floats) -> Floats:
        """The descendant scores that go with `labels`, of one network or of a stack."""
        kept = self.kept(context)
        if not kept.all():
            networks = networks[..., kept, :][..., kept]
        return descendant_scores(networks, self.targets[context][kept])


@dataclass(frozen=True, eq=False, kw_only=True)
class EdgeGold:
    """A known network."""

    edges: Mapping[str, Floats]
    """Parents × children, 0 or 1; NaN where an edge is not scored, as on the diagonal."""

    @property
    def contexts(self) -> list[str]:
        return list(self.edges)

    def kept(self, context: str) -> Bools:
        return ~np.isnan(self.edges[context])

    def labels(self, context: str) -> Bools:
        return np.asarray(self.edges[context][self.kept(context)] == 1)

    def items(self, context: str, networks: Floats) -> Floats:
        """The edge scores that go with `labels`, of one network or of a stack."""
        return networks[..., self.kept(context)]


@dataclass(frozen=True, kw_only=True)
class Block:
    """One node under one unseen inhibitor, over some contexts."""

    contexts: tuple[str, ...]
    inhibitor: str
    node: str


@dataclass(frozen=True, eq=False, kw_only=True)
class CourseGold:
    """Held-out time courses."""

    values: Mapping[str, Floats]
    """The request's samples × nodes, log2; NaN is not scored."""
    blocks: Mapping[str, Block]

    @property
    def contexts(self) -> list[str]:
        return list(self.values)


NetworkGold: TypeAlias = DescendantGold | EdgeGold
Gold: TypeAlias = NetworkGold | CourseGold
