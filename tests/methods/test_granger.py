import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import lars_path

import phosphobench as pb
from phosphobench_methods.granger.descent import descent_weights
from phosphobench_methods.granger.lasso_path import exact_weights
from phosphobench_methods.granger.method import evidence


def regression(values, time, node):
    """The other nodes' columns, time by time, and then the node's own history."""
    own = [(t, node) for t in range(values.shape[1]) if t != time]
    others = [(t, i) for t, i in np.ndindex(values.shape[1:]) if i != node]
    return np.column_stack([values[:, t, i] for t, i in others + own]), values[:, time, node], others


def plain_descent(x, y, penalty):
    w, residual = np.zeros(x.shape[1]), y - y.mean()
    objective = np.mean(residual**2) / 2
    for _ in range(1000):
        for j, column in enumerate(x.T):
            dot = column @ (residual + column * w[j])
            new = np.sign(dot) * max(abs(dot) - len(y) * penalty, 0) / (column @ column)
            residual, w[j] = residual - column * (new - w[j]), new
        residual = residual - residual.mean()
        previous, objective = objective, np.mean(residual**2) / 2 + penalty * np.abs(w).sum()
        if abs(objective - previous) < 1e-10 * previous:
            break
    return w


@pytest.mark.parametrize("courses", [3, 6])
def test_the_lanes_equal_one_fit_at_a_time(courses):
    values = np.random.default_rng(courses).normal(0.5, 1, (courses, 3, 3))
    ours = descent_weights(values)
    for time, node in [(0, 0), (1, 2), (2, 1)]:
        x, y, others = regression(values, time, node)
        low, high = 0, np.abs((y - y.mean()) @ x / courses).max()
        for _ in range(20):
            w = plain_descent(x, y, middle := (low + high) / 2)
            low, high = (low, middle) if w[len(others) :].sum() == 0 else (middle, high)
        np.testing.assert_allclose([ours[time, node, t, i] for t, i in others], w[: len(others)], atol=1e-9)


@pytest.mark.parametrize("courses", [3, 4, 20])
def test_the_exact_solver_follows_scikit_learns_lasso_path(courses):
    values = np.random.default_rng(courses).lognormal(size=(courses, 4, 6))
    ours = exact_weights(values)
    for time, node in np.ndindex(4, 6):
        x, y, others = regression(values, time, node)
        path = lars_path(x - x.mean(axis=0), y - y.mean(), method="lasso")[2]
        entered = np.flatnonzero(path[len(others) :].any(axis=0))
        expected = path[: len(others), entered[0] - 1 if len(entered) else -1]
        np.testing.assert_allclose([ours[time, node, t, i] for t, i in others], expected, atol=1e-7)


@pytest.mark.parametrize("name", ["MCF7_EGF", "MCF7_HGF", "BT549_FGF1", "UACC812_Serum"])
def test_the_evidence_is_that_of_the_authors_program(name, shared):
    expected = pd.read_csv(shared / f"expected/prophetic-granger-{name}.csv", index_col=0)
    context = pb.load("dream-sc1a")[name.replace("_", "/")]
    np.testing.assert_allclose(evidence(context, descent_weights), expected, rtol=0, atol=1e-12)
