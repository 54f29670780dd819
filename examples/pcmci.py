"""PCMCI (Runge et al. 2019, Sci. Adv. 5:eaau4996) as a plugin.

    pip install tigramite
    phosphobench run --plugin examples/pcmci.py -m pcmci -m correlation -d erbb-insilico

tigramite is under the GPL, and phosphobench does not depend on it.
"""

import numpy as np
from tigramite.data_processing import DataFrame
from tigramite.independence_tests.parcorr import ParCorr
from tigramite.pcmci import PCMCI

import phosphobench as pb

MISSING = -999.0


@pb.method(needs=["time-courses"])
def pcmci(context: pb.Context, *, lags: int = 1, alpha: float = 0.2) -> np.ndarray:
    """PCMCI with partial correlations. An edge scores its strongest lagged link."""
    courses = context.courses().mean[:, :, context.varying]  # course × time × node
    if courses.shape[1] <= 2 * lags:
        raise pb.Unsupported(f"needs more than {2 * lags} time points")
    data = DataFrame(np.nan_to_num(courses, nan=MISSING), analysis_mode="multiple", missing_flag=MISSING)
    links = PCMCI(data, ParCorr()).run_pcmci(tau_min=1, tau_max=lags, pc_alpha=alpha)["val_matrix"]
    network = np.zeros((len(context.nodes),) * 2)
    network[np.ix_(context.varying, context.varying)] = np.nan_to_num(np.abs(links[:, :, 1:])).max(axis=2)
    return network
