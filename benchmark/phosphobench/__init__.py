"""Benchmark causal network inference on phosphoprotein time courses.

Names are imported when first used, so that `import phosphobench` and `--help` cost next to nothing.
"""

import importlib.util
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from phosphobench.authoring.checks import check as check
    from phosphobench.authoring.scaffold import new_method as new_method
    from phosphobench.commands.catalogue import catalogue as list  # noqa: F401
    from phosphobench.commands.catalogue import fetch as fetch
    from phosphobench.commands.export import export as export
    from phosphobench.commands.infer import infer as infer
    from phosphobench.commands.load import load as load
    from phosphobench.commands.report import report as report
    from phosphobench.commands.run import run as run
    from phosphobench.commands.score import score as score
    from phosphobench.errors import InputError as InputError
    from phosphobench.errors import Unsupported as Unsupported
    from phosphobench.model.board import Board as Board
    from phosphobench.model.board import Entry as Entry
    from phosphobench.model.context import Context as Context
    from phosphobench.model.context import Request as Request
    from phosphobench.model.courses import CONTROL as CONTROL
    from phosphobench.model.courses import Courses as Courses
    from phosphobench.model.dataset import Dataset as Dataset
    from phosphobench.model.gold import DescendantGold as DescendantGold
    from phosphobench.model.gold import EdgeGold as EdgeGold
    from phosphobench.plugins.components import analysis as analysis
    from phosphobench.plugins.components import dataset as dataset
    from phosphobench.plugins.components import method as method
    from phosphobench.plugins.components import predictor as predictor
    from phosphobench.plugins.components import scorer as scorer
    from phosphobench.plugins.hookspecs import hookimpl as hookimpl
    from phosphobench.results import Result as Result
    from phosphobench.results import open_run as open_run
    from phosphobench.runner.external import external as external
    from phosphobench.runner.invoke import call as call

_HOMES = {
    "authoring.checks": "check",
    "authoring.scaffold": "new_method",
    "commands.catalogue": "list fetch",
    "commands.export": "export",
    "commands.infer": "infer",
    "commands.load": "load",
    "commands.report": "report",
    "commands.run": "run",
    "commands.score": "score",
    "errors": "InputError Unsupported",
    "model.board": "Board Entry",
    "model.context": "Context Request",
    "model.courses": "CONTROL Courses",
    "model.dataset": "Dataset",
    "model.gold": "DescendantGold EdgeGold",
    "plugins.components": "analysis dataset method predictor scorer",
    "plugins.hookspecs": "hookimpl",
    "results": "Result open_run",
    "runner.external": "external",
    "runner.invoke": "call",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name in _HOME_OF:
        module = importlib.import_module(f"{__name__}.{_HOME_OF[name]}")
        return getattr(module, "catalogue" if name == "list" else name)
    if name == "__version__":
        from importlib.metadata import version

        return version(__name__)
    if not name.startswith("_") and not importlib.util.find_spec(f"{__name__}.{name}"):
        from phosphobench.plugins.registry import Registry

        if function := Registry().hook.phosphobench_function(name=name):
            return function
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> Any:
    return sorted(_HOME_OF)
