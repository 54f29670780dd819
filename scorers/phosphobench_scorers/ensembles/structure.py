"""What the aggregate network holds: edges that are new, and differences between contexts."""

import numpy as np
import pandas as pd

import phosphobench as pb
from phosphobench.arrays import divide, without_diagonal
from phosphobench.formats.edges import edges_of_contexts
from phosphobench_scorers.ensembles.aggregate import consensus

_EDGES_PER_NODE = 2


@pb.analysis(needs_gold=False)
def novel_edges(board: pb.Board) -> dict[str, pd.DataFrame]:
    """Of the aggregate's strongest edges in each context (two for each node), those that the prior lacks."""
    entry, novel = consensus(board), {}
    for context in board.dataset.contexts:
        if entry is not None and (known := context.known_edges) is not None:
            network = without_diagonal(entry.outputs[context.name])
            weakest = np.sort(network, axis=None)[-min(_EDGES_PER_NODE * len(network), network.size)]
            novel[context.name] = network * (network >= weakest) * ~known
    if entry is None or not novel:
        return {}
    table = edges_of_contexts(board.dataset, novel)
    table.insert(0, "method", entry.name)
    return {"novel_edges": table}


def principal_components(entry: pb.Entry) -> pd.DataFrame:
    """Contexts on the first two components of their edge scores, over the nodes that all have."""
    contexts = entry.dataset.contexts
    common = sorted(set(contexts[0].nodes).intersection(*(context.nodes for context in contexts)))
    by_nodes = {nodes: pd.Index(nodes).get_indexer(common) for nodes in {c.nodes for c in contexts}}
    places = [by_nodes[context.nodes] for context in contexts]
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
