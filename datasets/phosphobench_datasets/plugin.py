"""The package's entry point. It imports nothing heavy until a hook is called."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from phosphobench import hookimpl


@hookimpl
def phosphobench_datasets() -> list[Callable[..., Any]]:
    from phosphobench_datasets.public import dream_forecasts, dream_networks, hill2017

    return [
        dream_networks.dream_sc1a,
        dream_networks.dream_sc1b,
        dream_forecasts.dream_sc2a,
        dream_forecasts.dream_sc2b,
        hill2017.hill2017,
        hill2017.hill2017_mtor,
        hill2017.hill2017_akt,
        hill2017.hill2017_akt_mek,
    ]
