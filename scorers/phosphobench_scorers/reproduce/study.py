"""Claims of the 2017 study: its networks and its causal descendancy matrices."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

import phosphobench as pb
from phosphobench_scorers.reproduce import published
from phosphobench_scorers.reproduce.claims import STUDY, Claim
from phosphobench_scorers.significance import FDR
from phosphobench_scorers.summaries import THRESHOLD

SPLITS = ("hill2017-mtor", "hill2017-akt", "hill2017-akt-mek")


def _matlab(name: str) -> dict[str, Any]:
    from scipy.io import loadmat

    return dict(loadmat(published.file(f"hill2017/{name}.mat"), simplify_cells=True))


def claims(run: pb.Result) -> Iterator[Claim]:
    """`run` has idbn on the whole study and on its splits."""
    yield from _networks(run.entry("idbn", "hill2017"))
    yield from _changes(pb.changes("hill2017").changes)
    tests = run.significance.query("method == 'idbn' and unit == 'BT549/EGF'")
    note = "The paper names its splits only in a figure; ours fit its rule."
    yield Claim("2017: splits in which BT549/EGF is significant", STUDY, 0, (tests["q"] < FDR).sum(), 0, note)


def _networks(entry: pb.Entry) -> Iterator[Claim]:
    theirs, stimuli = _matlab("networks"), _matlab("MCF7_log2_core")["stimulus"]
    names = theirs["proteinNames"].tolist()
    ours = np.array(
        [
            [entry.frame(f"{line}/{stimulus}").loc[names, names] for line in theirs["cellLine"]]
            for stimulus in stimuli
        ]
    )
    error = np.abs(ours - theirs["networks"].transpose(2, 3, 0, 1)).max()
    yield Claim(
        "2017: largest error in an edge's probability", STUDY, 0, error, 1e-9, "Against networks.mat."
    )

    edges = (ours.reshape(-1, len(names), len(names)) > THRESHOLD) & ~np.eye(len(names), dtype=bool)
    novel = edges & (entry.dataset.contexts[0].priors["curated"].loc[names, names].to_numpy() == 0)
    yield Claim("2017: edges above 0.2 per network", STUDY, 49, edges.sum() / len(edges), 0.5)
    yield Claim(
        "2017: share of those edges that the prior lacks", STUDY, 0.40, novel.sum() / edges.sum(), 0.005
    )
    yield Claim("2017: distinct edges that the prior lacks", STUDY, 235, novel.any(axis=0).sum())


def _changes(table: pd.DataFrame) -> Iterator[Claim]:
    theirs = _matlab("CDMs")
    contexts = ["/".join(label.replace(",", " ").split()) for label in theirs["contextLabels"]]
    calls = pd.MultiIndex.from_product([theirs["proteinNames"], contexts, theirs["inhibitor"]])
    ours = table.set_index(["node", "context", "inhibitor"])["changed"].reindex(calls)
    matrices = ours.to_numpy(float, na_value=np.nan).reshape(theirs["CDMs"].shape)
    made = (~np.isnan(theirs["CDMs"])).sum()
    yield Claim(
        "2017: equal calls of a salient change",
        STUDY,
        made,
        (matrices == theirs["CDMs"]).sum(),
        0,
        "Against CDMs.mat.",
    )

    differences: dict[str, list[float]] = {
        "contexts": [],
        "cell lines under one stimulus": [],
        "stimuli in one cell line": [],
    }
    for (i, first), (j, second) in combinations(enumerate(name.split("/") for name in contexts), 2):
        counts = np.abs(matrices[:, i] - matrices[:, j]).sum(axis=0)
        for kind, applies in zip(
            differences, (True, first[1] == second[1], first[0] == second[0]), strict=True
        ):
            differences[kind] += counts[~np.isnan(counts)].tolist() if applies else []
    for (kind, counts), figure in zip(differences.items(), (8.14, 8.58, 6.38), strict=True):
        yield Claim(
            f"2017: mean number of calls that differ between two {kind}",
            STUDY,
            figure,
            float(np.mean(counts)),
            0.005,
        )
