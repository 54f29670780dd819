"""Methods × datasets → a leaderboard."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from phosphobench.commands.evaluation import TABLES, Failures, evaluate, join, varying_parameters
from phosphobench.commands.execution import MethodLike, controls_for, fill_boards, select_method
from phosphobench.commands.load import Source, listed, scored_boards
from phosphobench.commands.score import read_entries
from phosphobench.errors import InputError, listing, unknown
from phosphobench.model.board import Board
from phosphobench.plugins.components import Method
from phosphobench.plugins.registry import Registry
from phosphobench.plugins.selection import Selection
from phosphobench.results import Result, reserve
from phosphobench.runner.batch import Options


def run(
    suite: str | Path | None = None,
    *,
    datasets: Source | Sequence[Source] = (),
    methods: str | Sequence[MethodLike] = (),
    out: str | Path | None = None,
    plugins: str | Path | Sequence[str | Path] = (),
    submissions: str | Path | Sequence[str | Path] = (),
    contexts: str | Sequence[str] = (),
    jobs: int | None = None,
    timeout: float | None = None,
    seed: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    debug: bool = False,
    progress: bool = False,
) -> Result:
    """Run methods on datasets, then score and rank them. Files are written only if `out` is given.

    Without `methods`, the default methods and those of `plugins` run; the controls always do. A method
    is a name with settings (`"idbn:lambda=1"`), a function, or `(either, {"lambda": 1})`. Arguments
    that are given replace the suite file's, but `plugins` and `submissions` add to them.
    """
    wanted_data: list[tuple[Any, dict[str, Any]]] = [(source, {}) for source in listed(datasets)]
    wanted_methods: list[Any] = listed(methods)
    plugin_files: list[Any] = listed(plugins)
    outside: list[Any] = listed(submissions)
    if suite is not None:
        from phosphobench.commands.suite import expand, read_suite

        settings = read_suite(path := Path(suite))
        wanted_data = wanted_data or list(expand(settings.datasets, path))
        wanted_methods = wanted_methods or list(expand(settings.methods, path))
        plugin_files += [path.parent / file for file in settings.plugins]
        outside += [path.parent / file for file in settings.submissions]
        contexts = contexts or settings.contexts
        seed, timeout = settings.seed if seed is None else seed, timeout or settings.timeout
    options = Options(
        seed=seed or 0, jobs=jobs, timeout=timeout, scheduler=scheduler, force=force, debug=debug
    )
    reserve(out, "run", TABLES)

    registry = Registry(plugin_files)
    named = [select_method(registry, method) for method in wanted_methods]
    wanted_data = wanted_data or [(name, {}) for name, source in registry.datasets.items() if source.default]
    boards = _distinct(
        [b for source, given in wanted_data for b in scored_boards(registry, source, given, options.seed)]
    )
    submitted, warnings = read_entries(outside, boards)
    boards = _restricted(boards, listed(contexts))

    failures = Failures()
    entrants = {
        board: [*(named or _defaults(registry, board)), *controls_for(registry, board)] for board in boards
    }
    info = fill_boards(registry, entrants, options, failures, progress)
    for board in boards:
        for entry in submitted.get(board.dataset.name, ()):
            join(
                board,
                replace(
                    entry, dataset=board.dataset, outputs={c: entry.outputs[c] for c in board.dataset.by_name}
                ),
            )
    tables = evaluate(registry, boards, failures)
    warnings += failures.add_broken_plugins(registry)
    if unscored := [board.dataset.name for board in boards if not board.dataset.ranked_units]:
        warnings.append(f"There is no gold, and so no ranking, for {listing(unscored, 3)}.")
    if any(owner == "method" for owner, _ in varying_parameters(boards).values()):
        warnings.append("The best of a method's settings here is chosen by test score, which flatters it.")
    tables["failures"] = failures.table()
    notes = list(dict.fromkeys([*(note for board in boards for note in board.dataset.notes), *warnings]))
    result = Result(
        command="run", tables=tables, boards=boards, notes=notes, info=info, attachments=failures.tracebacks
    )
    return result.save(out, registry)


def _defaults(registry: Registry, board: Board) -> list[Selection[Method]]:
    return [
        registry.method(name)
        for name, method in registry.methods.items()
        if (method.default or registry.from_file(method)) and method.task == board.dataset.task
    ]


def _distinct(boards: list[Board]) -> list[Board]:
    by_name: dict[str, Board] = {}
    for board in boards:
        first = by_name.setdefault(board.dataset.name, board)
        if (first.dataset.checksums, first.parameters) != (board.dataset.checksums, board.parameters):
            raise InputError(
                f"two different datasets are called {board.dataset.name}. Give each TOML its own `name`."
            )
    return list(by_name.values())


def _restricted(boards: list[Board], wanted: list[str]) -> list[Board]:
    """Keep the named contexts. A cell line's name stands for all of its contexts."""
    if not wanted:
        return boards
    names = list(dict.fromkeys(name for board in boards for name in board.dataset.by_name))
    kept: list[str] = []
    for text in wanted:
        matches = [name for name in names if f"{name}/".casefold().startswith(f"{text}/".casefold())]
        if not matches:
            raise unknown("context", text, names)
        kept += matches
    for board in boards:
        board.dataset = board.dataset.only(kept)
    return [board for board in boards if board.dataset.contexts]
