"""The simulators' entry point. It imports nothing heavy until a hook is called."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from phosphobench import hookimpl


@hookimpl
def phosphobench_datasets() -> list[Callable[..., Any]]:
    from phosphobench_datasets.simulated.erbb import contexts, insilico

    return [contexts.erbb_contexts, insilico.erbb_insilico, insilico.erbb_forecast]
