"""What is installed, and downloading what datasets need."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from phosphobench.commands.load import listed
from phosphobench.plugins.components import Component, Method
from phosphobench.plugins.registry import Registry
from phosphobench.plugins.selection import Selection
from phosphobench.results import Result


def catalogue(*, plugins: str | Path | Sequence[str | Path] = ()) -> Result:
    """The tables `methods`, `datasets` and `scorers`. Plugins that failed to load are in `notes`."""
    registry = Registry(listed(plugins))

    def row(component: Component, kind: str) -> dict[str, object]:
        defaults = {n: "?" if p.default is p.empty else p.default for n, p in component.parameters.items()}
        parameters = " ".join(
            Selection(component, {name: value}).settings for name, value in defaults.items()
        )
        default = getattr(component, "default", True) or getattr(component, "control", False)
        return {
            "name": component.name,
            "kind": kind,
            "default": default,
            "parameters": parameters,
            "summary": component.summary,
        }

    def kind(method: Method) -> str:
        return "control" if method.control else "predictor" if method.task == "forecast" else "method"

    scorers = [row(s, "metric") for s in registry.scorers.values()] + [
        row(a, "analysis") for a in registry.analyses.values()
    ]
    tables = {
        "methods": pd.DataFrame([row(method, kind(method)) for method in registry.methods.values()]),
        "datasets": pd.DataFrame([row(source, "dataset") for source in registry.datasets.values()]),
        "scorers": pd.DataFrame(scorers),
    }
    return Result(command="list", tables=tables, notes=list(map(str, registry.broken)))


def fetch(datasets: str | Sequence[str] = ()) -> list[str]:
    """Download and verify the files of the named datasets, or of all. Returns those that have files."""
    registry = Registry()
    sources = [registry.dataset(name).component for name in listed(datasets)] or list(
        registry.datasets.values()
    )
    for source in sources:
        if source.fetch is not None:
            source.fetch()
    return [source.name for source in sources if source.fetch is not None]
