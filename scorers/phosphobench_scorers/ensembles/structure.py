"""What the aggregate network holds: edges that are new, and differences between contexts."""

import numpy as np
import pandas as pd

import phosphobench as pb
from phosphobench.arrays import Floats, divide, without_diagonal
from phosphobench.formats.networks import edge_table
from phosphobench_scorers.ensembles.aggregate import consensus

_EDGES_PER_NODE = 2


def known_edges(context: pb.Context) -> Floats | None:
    """The prior that says which edges are known: the curated one, as heat reaches nearly every pair."""
    prior = context.priors.get("curated", context.prior)
    return None if prior is None else np.asarray(prior, float)


@pb.analysis(needs_gold=False)
def novel_edges(board: pb.Board) -> dict[str, pd.DataFrame]:
    """Of the aggregate's strongest edges in each context (two for each node), those that the prior lacks."""
    entry, tables = consensus(board), []
    for context in board.dataset.contexts:
        if entry is not None and (known := known_edges(context)) is not None:
            network = without_diagonal(entry.outputs[context.name])
            weakest = np.sort(network, axis=None)[-min(_EDGES_PER_NODE * len(network), network.size)]
            table = edge_table(context.nodes, network * (network >= weakest) * (known == 0))
            tables.append(
                table.assign(method=entry.name, context=context.name)[["method", "context", *table.columns]]
            )
    return {"novel_edges": pd.concat(tables, ignore_index=True)} if tables else {}


def principal_components(entry: pb.Entry) -> pd.DataFrame:
    """Contexts on the first two components of their edge scores, over the nodes that all have."""
    contexts = entry.dataset.contexts
    common = sorted(set(contexts[0].nodes).intersection(*(context.nodes for context in contexts)))
    places = [pd.Index(context.nodes).get_indexer(common) for context in contexts]
    edges = np.array(
        [entry.outputs[c.name][np.ix_(at, at)].ravel() for c, at in zip(contexts, places, strict=True)]
    )
    edges -= edges.mean(axis=0)
    variances, axes = np.linalg.eigh(edges @ edges.T)
    variances, table = variances.clip(min=0), {}
    for number in (1, 2):
        axis = axes[:, -number]
        table[f"pc{number}"] = axis * np.sqrt(variances[-number]) * np.sign(axis[np.abs(axis).argmax()])
        table[f"pc{number}_share"] = float(divide(variances[-number], variances.sum(), 0.0))
    labels = {
        "context": [c.name for c in contexts],
        "cell_line": [c.cell_line for c in contexts],
        "stimulus": [c.stimulus for c in contexts],
    }
    return pd.DataFrame({"method": entry.name, **labels, **table})


@pb.analysis(needs_gold=False)
def context_pca(board: pb.Board) -> dict[str, pd.DataFrame]:
    """Principal components of the aggregate's contexts."""
    entry = consensus(board)
    return {"context_pca": principal_components(entry)} if entry and len(board.dataset.contexts) > 2 else {}
