from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import phosphobench as pb
from phosphobench_methods.funchisq.method import discretise, funchisq, statistic
from phosphobench_methods.funchisq.mixtures import component_counts


def test_equal_values_are_never_split():
    assert discretise(np.array([1, 2, 2, 2, 3, 4, 5, 99.0]), 5).tolist() in (
        [0, 1, 1, 1, 2, 2, 3, 4],
        [0, 1, 1, 1, 2, 3, 3, 4],
    )
    assert discretise(np.array([7, 7, np.nan, 8]), 5).tolist() == [0, 0, -1, 1]


@pytest.mark.parametrize("seed", range(5))
def test_levels_are_the_best_of_all_cuts(seed):
    values = np.random.default_rng(seed).lognormal(size=11).round(1)

    def squares(groups):
        return sum(len(group) * group.var() for group in groups)

    best = min(squares(np.split(np.sort(values), cuts)) for cuts in combinations(range(1, 11), 3))
    levels = discretise(values, 4)
    assert squares(values[levels == level] for level in range(4)) == pytest.approx(best)


def test_the_statistic_is_the_formula_on_each_pairs_table():
    levels = np.random.default_rng(0).integers(-1, [2, 3, 5], (60, 3))
    for parent, child in np.ndindex(3, 3):
        both = levels[(levels[:, [parent, child]] >= 0).all(axis=1)]
        table = pd.crosstab(both[:, parent], both[:, child]).to_numpy()
        (r, s), rows, columns = table.shape, table.sum(axis=1), table.sum(axis=0)
        chi2, df = (
            s * ((table**2 / rows[:, None]).sum() - (columns**2).sum() / table.sum()),
            (r - 1) * (s - 1),
        )
        assert statistic(levels)[parent, child] == pytest.approx((chi2 - df) / np.sqrt(2 * df))


def test_the_number_of_levels_is_that_of_mclust(shared):
    contexts = {
        c.name.replace("/", "_"): c for name in ("dream-sc1a", "dream-sc1b") for c in pb.load(name).contexts
    }
    for name, rows in pd.read_csv(shared / "expected/mixture-levels.csv").groupby("data"):
        ours = component_counts(contexts[name].linear[rows["protein"]].to_numpy())
        assert ours.tolist() == rows["mixture_levels"].tolist()


def test_the_scores_are_those_of_r(shared):
    expected = pd.read_csv(shared / "expected/funchisq-statistic-insilico.csv", index_col=0).to_numpy()
    between = ~np.eye(20, dtype=bool)
    scaled = (expected[between] - expected[between].min()) / np.ptp(expected[between])
    np.testing.assert_allclose(funchisq(pb.load("dream-sc1b").contexts[0])[between], scaled, atol=1e-12)
