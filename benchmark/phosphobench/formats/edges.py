"""Networks as lists of edges, strongest first, and those as SIF, EDA and GraphML."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from phosphobench.arrays import Floats, Ints
from phosphobench.model.dataset import Dataset

EdgeList: TypeAlias = list[tuple[str, str, float]]


def strongest(network: Floats, top: int | None) -> tuple[Ints, Ints, Floats]:
    """The parent, child and score of the edges that score above 0."""
    scores = network.ravel()
    floor = np.partition(scores, -top)[-top] if top and top < len(scores) else 0.0
    cells = np.flatnonzero((scores > 0) & (scores >= floor))
    cells = cells[np.argsort(-scores[cells], kind="stable")[:top]]
    return cells // len(network), cells % len(network), scores[cells]


def edge_list(nodes: Sequence[str], network: Floats, top: int | None = None) -> EdgeList:
    columns = (column.tolist() for column in strongest(network, top))
    return [(nodes[parent], nodes[child], score) for parent, child, score in zip(*columns, strict=True)]


def edges_of_contexts(
    dataset: Dataset, networks: Mapping[str, Floats], top: int | None = None
) -> pd.DataFrame:
    """The table of `edges.csv`: context, source, target, score."""
    names: list[str] = []
    parts: list[tuple[Ints | Floats, ...]] = [(np.zeros(0, int),) * 3 + (np.zeros(0),)]
    for context, network in networks.items():
        parent, child, score = strongest(network, top)
        parts.append(
            (np.full(len(score), len(names)), parent + len(names) + 1, child + len(names) + 1, score)
        )
        names += [context, *dataset[context].nodes]
    *places, scores = map(np.concatenate, zip(*parts, strict=True))
    texts = map(pd.array(names, dtype="str").take, places)
    return pd.DataFrame(dict(zip(("context", "source", "target"), texts, strict=True)) | {"score": scores})


def write_sif(edges: EdgeList, interaction: str = "1") -> bytes:
    return "".join(f"{source}\t{interaction}\t{target}\n" for source, target, _ in edges).encode()


def write_eda(edges: EdgeList) -> bytes:
    return "".join(["EdgeScore\n", *(f"{a} (1) {b} = {score!r}\n" for a, b, score in edges)]).encode()


def write_graphml(nodes: Sequence[str], networks: Mapping[str, EdgeList]) -> bytes:
    """One directed graph, whose edges carry their `score` and their `context`.

    Written as text because networkx takes longer than the fast methods do.
    """
    from html import escape

    ids = {node: escape(node) for node in nodes}
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        '<key id="name" for="node" attr.name="name" attr.type="string"/>',
        '<key id="score" for="edge" attr.name="score" attr.type="double"/>',
        '<key id="context" for="edge" attr.name="context" attr.type="string"/>',
        '<graph edgedefault="directed">',
        *(f'<node id="{name}"><data key="name">{name}</data></node>' for name in ids.values()),
    ]
    for context, edges in networks.items():
        tail = f'</data><data key="context">{escape(context)}</data></edge>'
        lines += [
            f'<edge source="{ids[a]}" target="{ids[b]}"><data key="score">{s!r}{tail}' for a, b, s in edges
        ]
    return "\n".join([*lines, "</graph>", "</graphml>\n"]).encode()
