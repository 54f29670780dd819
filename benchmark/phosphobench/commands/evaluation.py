"""Handing boards to the scorer plugins, and gathering their tables."""

import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from phosphobench.formats.submissions import file_stem
from phosphobench.model.board import WHOLE_DATASET, Board, Entry
from phosphobench.plugins.registry import Registry, in_order
from phosphobench.results import FAILURE_COLUMNS

TABLES = ("scores", "leaderboard", "failures")
_SCORE_COLUMNS = ["dataset", "method", "unit", "metric", "value"]
_LEADERBOARD_COLUMNS = ["dataset", "rank", "method", "kind", "mean_rank", "mean_score", "challenge_rank"]


@dataclass
class Failures:
    """The rows of `failures.csv`, and the tracebacks that go with them."""

    rows: list[tuple[str, str, str, str, str]] = field(default_factory=list)
    tracebacks: dict[str, bytes] = field(default_factory=dict)

    def add(self, dataset: str, method: str, unit: str, status: str, message: str, details: str = "") -> None:
        self.rows.append((dataset, method, unit, status, message))
        if details:
            name = f"tracebacks/{len(self.tracebacks) + 1}-{file_stem(method, unit)[-100:]}.txt"
            self.tracebacks[name] = f"{dataset}, {method}, {unit}: {message}\n\n{details}".encode(
                errors="replace"
            )

    def add_broken_plugins(self, registry: Registry) -> list[str]:
        """A plugin file that was asked for is a failure. Returns warnings about all broken plugins."""
        for broken in registry.broken:
            if broken.plugin in map(str, registry.files):
                self.add(
                    "",
                    broken.plugin.rpartition("/")[2],
                    WHOLE_DATASET,
                    "error",
                    str(broken),
                    broken.traceback,
                )
        return list(dict.fromkeys(map(str, registry.broken)))

    @contextmanager
    def catching(self, dataset: str, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # a plugin's fault must not cost the other results
            self.add(
                dataset,
                what,
                WHOLE_DATASET,
                "error",
                f"{type(error).__name__}: {error}",
                traceback.format_exc(),
            )

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=FAILURE_COLUMNS, dtype="str")


def join(board: Board, entry: Entry) -> None:
    """Add an entry, with a number after its name if the name is taken."""
    taken, name, number = {other.name for other in board.entries}, entry.name, 1
    while name in taken:
        name = f"{entry.name} ({(number := number + 1)})"
    board.entries.append(replace(entry, name=name))


def evaluate(registry: Registry, boards: Sequence[Board], failures: Failures) -> dict[str, pd.DataFrame]:
    """Score the boards. Every table but those that span datasets gets a `dataset` column."""
    parts: dict[str, list[pd.DataFrame]] = {}
    for board in boards:
        if board.entries:
            _score(registry, board, failures)
        for name, table in board.tables.items():
            parts.setdefault(name, []).append(
                table.assign(dataset=board.dataset.name)[["dataset", *table.columns]]
            )
    scores = [
        (board.dataset.name, method, unit, metric, float(value))
        for board in boards
        for metric, by_method in board.scores.items()
        for method, by_unit in by_method.items()
        for unit, value in by_unit.items()
    ]
    tables = {name: pd.concat(frames, ignore_index=True) for name, frames in parts.items()}
    leaderboard = tables.pop("leaderboard", pd.DataFrame())
    leaderboard = leaderboard.reindex(
        columns=list(dict.fromkeys([*_LEADERBOARD_COLUMNS, *leaderboard.columns]))
    )
    with failures.catching("", "tables across datasets"):
        for more in in_order(registry.hook.phosphobench_run_tables(boards=boards)):
            tables |= more
    return {
        "scores": _with_parameters(pd.DataFrame(scores, columns=_SCORE_COLUMNS), boards),
        "leaderboard": _with_parameters(leaderboard, boards),
        "failures": failures.table(),
        **tables,
    }


def _score(registry: Registry, board: Board, failures: Failures) -> None:
    dataset = board.dataset
    with failures.catching(dataset.name, "ensembles"):
        for entries in in_order(registry.hook.phosphobench_ensembles(board=board)):
            for entry in entries:
                join(board, entry)
    for scorer in registry.scorers.values() if dataset.ranked_units else ():
        if scorer.task == dataset.task:
            with failures.catching(dataset.name, f"scorer {scorer.name}"):
                board.scores[scorer.name] = {
                    entry.name: dict(scorer.function(entry)) for entry in board.entries
                }
    for analysis in registry.analyses.values():
        if dataset.ranked_units or not analysis.needs_gold:
            with failures.catching(dataset.name, f"analysis {analysis.name}"):
                for name, table in analysis.function(board).items():
                    if name == "leaderboard" and name in board.tables:
                        table = board.tables[name].merge(table, on="method", how="left")
                    board.tables[name] = table


def _varying(named: Sequence[tuple[str, Mapping[str, Any]]]) -> list[str]:
    """The parameters that take several values for one method or one dataset."""
    seen: dict[tuple[str, str], set[str]] = {}
    for label, parameters in named:
        for name, value in parameters.items():
            seen.setdefault((label.partition(":")[0], name), set()).add(repr(value))
    return list(dict.fromkeys(name for (_, name), values in seen.items() if len(values) > 1))


def varying_parameters(boards: Sequence[Board]) -> dict[str, tuple[str, dict[str, Any]]]:
    """By column name: "dataset" or "method", and the parameter's value for each of their labels."""
    owners = {
        "dataset": [(board.dataset.name, board.parameters) for board in boards],
        "method": [(entry.name, entry.parameters) for board in boards for entry in board.entries],
    }
    varying = {owner: _varying(named) for owner, named in owners.items()}
    reserved = {
        *_SCORE_COLUMNS,
        *_LEADERBOARD_COLUMNS,
        "z",
        "p",
        "q",
        *(set(varying["dataset"]) & set(varying["method"])),
    }
    return {
        f"{owner}_{name}" if name in reserved else name: (
            owner,
            {label: _as_cell(parameters[name]) for label, parameters in owners[owner] if name in parameters},
        )
        for owner, names in varying.items()
        for name in names
    }


def _as_cell(value: Any) -> Any:
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _with_parameters(table: pd.DataFrame, boards: Sequence[Board]) -> pd.DataFrame:
    return table.assign(
        **{column: table[owner].map(values) for column, (owner, values) in varying_parameters(boards).items()}
    )
