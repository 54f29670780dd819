"""The number of components of a one-dimensional Gaussian mixture, by BIC, as R's mclust chooses it."""

import numpy as np

from phosphobench.arrays import Floats
from phosphobench.numerics.compiled import compiled

MOST_COMPONENTS = 9
_TOLERANCE = 1e-5
_EPSILON = 2.0**-52
_MOST_ITERATIONS = 100_000
_LOG_OF_NOTHING = -37.0
"""exp() of less is lost in a sum that holds 1."""
_DISCARDED = -1e300

_SIZES = np.repeat(np.arange(1, MOST_COMPONENTS + 1), np.arange(MOST_COMPONENTS))
_QUANTILES = np.concatenate([np.arange(1, size) / size for size in range(1, MOST_COMPONENTS + 1)])


def component_count(values: Floats) -> int:
    """The best of 1 to 9 components, with equal or unequal variances. `values` holds no NaN."""
    cuts, best, most = np.quantile(values, _QUANTILES), 1, -np.inf
    smallest_variance = _EPSILON * values.var()
    for size in range(1, min(MOST_COMPONENTS, len(values)) + 1):
        start = np.searchsorted(cuts[size == _SIZES], values, side="right")
        for pooled, parameters in ((True, 2 * size), (False, 3 * size - 1)):
            bic = 2 * _log_likelihood(values, start, size, pooled, smallest_variance) - parameters * np.log(
                len(values)
            )
            if bic > most:
                best, most = size, bic
    return best


@compiled
def _log_likelihood(x: Floats, start: np.ndarray, size: int, pooled: bool, smallest_variance: float) -> float:
    """EM from a hard split."""
    n = len(x)
    share = np.zeros((size, n))
    for i in range(n):
        share[start[i], i] = 1.0
    mass, mean, spread = np.empty(size), np.empty(size), np.empty(size)
    top, total = np.empty(n), np.empty(n)
    likelihood = _DISCARDED
    for _ in range(_MOST_ITERATIONS):
        all_squares = 0.0
        for k in range(size):
            weight, moment, squares = 0.0, 0.0, 0.0
            for i in range(n):
                weight += share[k, i]
                moment += share[k, i] * x[i]
            if weight <= np.sqrt(_EPSILON):
                return _DISCARDED
            centre = moment / weight
            for i in range(n):
                squares += share[k, i] * (x[i] - centre) ** 2
            mass[k], mean[k], spread[k] = weight / n, centre, squares / weight
            all_squares += squares
        top[:], total[:] = _DISCARDED, 0.0
        for k in range(size):
            variance = all_squares / n if pooled else spread[k]
            if variance <= smallest_variance:
                return _DISCARDED
            height, steepness, centre = (
                np.log(mass[k] / np.sqrt(2 * np.pi * variance)),
                0.5 / variance,
                mean[k],
            )
            for i in range(n):
                share[k, i] = height - steepness * (x[i] - centre) ** 2
                top[i] = max(top[i], share[k, i])
        for k in range(size):
            for i in range(n):
                gap = share[k, i] - top[i]
                share[k, i] = np.exp(gap) if gap > _LOG_OF_NOTHING else 0.0
                total[i] += share[k, i]
        previous, likelihood, product = likelihood, 0.0, 1.0
        for i in range(n):
            likelihood += top[i]
            product *= total[i]  # each is between 1 and 9, so one logarithm serves many
            if product > 1e300:
                likelihood, product = likelihood + np.log(product), 1.0
        likelihood += np.log(product)
        if abs(likelihood - previous) <= _TOLERANCE * (1 + abs(likelihood)):
            break
        for k in range(size):
            for i in range(n):
                share[k, i] /= total[i]
    return likelihood
