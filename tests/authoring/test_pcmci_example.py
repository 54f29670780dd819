import importlib.util
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import phosphobench as pb
from phosphobench.model.measurements import sample_table
from phosphobench.testing import assert_method_ok

EXAMPLE = Path(__file__).parents[2] / "examples" / "pcmci.py"


@pytest.fixture(autouse=True)
def _tigramite(unavailable):
    if not importlib.util.find_spec("tigramite"):
        unavailable("tigramite is not installed")


def test_it_keeps_the_contract():
    assert_method_ok("pcmci", plugins=EXAMPLE)


def test_it_finds_a_known_chain_in_the_right_direction():
    rng, chain = np.random.default_rng(0), np.eye(4, k=1)
    values = rng.normal(size=(3, 40, 4))
    for step in range(1, 40):
        values[:, step] += 0.8 * values[:, step - 1] @ chain
    context = pb.Context(
        name="chain",
        samples=sample_table(["line"] * 120, np.repeat(list("abc"), 40), ["DMSO"] * 120, [*range(40)] * 3),
        measured=pd.DataFrame(values.reshape(-1, 4), columns=list("ABCD")),
        scale="log2",
    )
    gold = pb.EdgeGold(edges={"chain": np.where(np.eye(4), np.nan, chain)})
    result = pb.run(
        datasets=pb.Dataset(contexts=(context,), gold=gold), methods="pcmci", plugins=EXAMPLE, jobs=1
    )
    assert result.leaderboard.set_index("method").loc["pcmci", "mean_score"] == 1
