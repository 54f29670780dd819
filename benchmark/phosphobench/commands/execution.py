"""Running methods onto boards, for the commands that do."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from phosphobench.commands.evaluation import Failures
from phosphobench.commands.load import settings_of
from phosphobench.errors import InputError
from phosphobench.model.board import WHOLE_DATASET, Board, Entry
from phosphobench.plugins.components import Method, component_of
from phosphobench.plugins.registry import Registry
from phosphobench.plugins.selection import Selection, select
from phosphobench.runner.batch import Options, Work, plan, run_batch
from phosphobench.runner.progress import progress_bars

MethodLike: TypeAlias = str | Callable[..., Any] | tuple[str | Callable[..., Any], Mapping[str, Any]]


def select_method(registry: Registry, method: MethodLike) -> Selection[Method]:
    """A name with its settings, a function, or either of them with a dict of parameters."""
    method, settings = method if isinstance(method, tuple) else (method, {})
    if isinstance(method, str):
        return registry.method(method, settings)
    component = component_of(method)
    if component is None and callable(method):
        name = getattr(getattr(method, "func", method), "__name__", "method")
        component = Method(function=method, name=name.strip("<_>").replace("_", "-"))
    if not isinstance(component, Method):
        raise InputError(f"{method!r} is not a method.")
    return select(component, settings)


def controls_for(registry: Registry, board: Board) -> list[Selection[Method]]:
    dataset = board.dataset
    return [
        Selection(m)
        for m in registry.methods.values()
        if m.control and m.task == dataset.task and dataset.ranked_units
    ]


def fill_boards(
    registry: Registry,
    entrants: Mapping[Board, Sequence[Selection[Method]]],
    options: Options,
    failures: Failures,
    progress: bool,
) -> dict[str, Any]:
    """Run each board's methods and enter their outputs. Returns the record for `run.json`."""
    planned: list[tuple[Board, Selection[Method], list[Work]]] = []
    for board, methods in entrants.items():
        distinct: dict[str, Selection[Method]] = {}
        for method in methods:
            first = distinct.setdefault(method.label, method)
            if first.component.function is not method.component.function:
                raise InputError(f"two different methods are called {method.label}. Rename one.")
        planned += [
            (board, method, plan(board.dataset, method, settings_of(board))) for method in distinct.values()
        ]
    works = [work for _, _, each in planned for work in each]
    with progress_bars(works, shown=progress and not options.debug) as advance:
        run_batch(works, registry, options, advance)

    jobs = []
    for board, method, each in planned:
        name, ended = board.dataset.name, [(work.unit, work.outcome) for work in each if work.outcome]
        outputs = {context: output for _, outcome in ended for context, output in outcome.outputs.items()}
        if outputs:
            board.entries.append(
                Entry(
                    dataset=board.dataset,
                    name=method.label,
                    outputs={
                        context: outputs[context] for context in board.dataset.by_name if context in outputs
                    },
                    kind="control" if method.component.control else "method",
                    parameters=method.values,
                )
            )
        if {(outcome.status, outcome.message) for _, outcome in ended} == {("skipped", ended[0][1].message)}:
            ended = [(WHOLE_DATASET, ended[0][1])]
        for unit, outcome in ended:
            if outcome.status != "done":
                failures.add(name, method.label, unit, outcome.status, outcome.message, outcome.traceback)
            record = {
                "status": outcome.status,
                "seconds": round(outcome.seconds, 4),
                "peak_mb": outcome.peak_mb,
            }
            jobs.append(
                {"dataset": name, "method": method.label, "unit": unit, **record, "cached": outcome.cached}
            )
    used = {method.label: method.values for _, method, _ in planned}
    return {
        "seed": options.seed,
        "timeout": options.timeout,
        "methods": [{"name": label, "parameters": values} for label, values in used.items()],
        "jobs": jobs,
    }
