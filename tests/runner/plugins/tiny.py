"""A dataset that costs nothing: contexts c0, c1, ... of four nodes in a chain."""

import numpy as np
import pandas as pd

import phosphobench as pb
from phosphobench.model.measurements import sample_table


@pb.dataset
def tiny(*, contexts: int = 2, seed: int = 0):
    rng = np.random.default_rng(seed)
    samples = sample_table(["line"] * 8, ["EGF"] * 8, ["DMSO"] * 4 + ["Bi"] * 4, [0, 5, 15, 30] * 2)
    nodes = list("ABCD")
    made = tuple(
        pb.Context(
            name=f"c{i}",
            samples=samples,
            measured=pd.DataFrame(2 ** rng.normal(size=(8, 4)).cumsum(axis=1), columns=nodes),
            targets={"Bi": ("B",)},
            priors={"curated": pd.DataFrame(np.eye(4, k=2), index=nodes, columns=nodes)},
        )
        for i in range(contexts)
    )
    chain = np.where(np.eye(4), np.nan, np.eye(4, k=1))
    return pb.Dataset(contexts=made, gold=pb.EdgeGold(edges={context.name: chain for context in made}))
