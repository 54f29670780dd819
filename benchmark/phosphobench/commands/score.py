"""Scoring submissions from outside, or a stored run again."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from phosphobench.commands.evaluation import TABLES, Failures, evaluate, join
from phosphobench.commands.load import Source, listed, scored_boards
from phosphobench.errors import InputError
from phosphobench.formats.predictions import read_predictions
from phosphobench.formats.submissions import OtherDataset, read_submission
from phosphobench.model.board import Board, Entry
from phosphobench.plugins.registry import Registry
from phosphobench.results import Result, is_run_folder, open_run, reserve


def score(
    submissions: str | Path | Sequence[str | Path],
    dataset: Source | None = None,
    *,
    ranked: bool = False,
    out: str | Path | None = None,
    plugins: str | Path | Sequence[str | Path] = (),
    seed: int | None = None,
) -> Result:
    """Score challenge zips or folders, or `edges.csv` files, on a dataset.

    `ranked` scores the edges of SIF files by their order. A run's folder, given alone, is scored again
    from its stored outputs, with the scorers that are there now.
    """
    paths = [Path(path) for path in listed(submissions)]
    reserve(out, "score", TABLES)
    registry, failures = Registry(listed(plugins)), Failures()
    if len(paths) == 1 and is_run_folder(paths[0]) and not (paths[0] / "edges.csv").is_file():
        earlier = open_run(paths[0])
        boards = earlier.boards if dataset is None else [earlier.board(str(dataset))]
        for board in boards:
            board.entries = [entry for entry in board.entries if entry.kind != "ensemble"]
            board.seed = board.seed if seed is None else seed
        info: dict[str, Any] = {key: earlier.info[key] for key in ("methods", "jobs") if key in earlier.info}
        notes, methods = earlier.notes, {method["name"] for method in info.get("methods", ())}
        for row in earlier.tables["failures"].itertuples(index=False) if methods else ():
            if row.method in methods and row.dataset in [board.dataset.name for board in boards]:
                failures.add(*row)
    elif dataset is None or not paths:
        raise InputError("give a submission, and with -d the dataset that it is for.")
    else:
        boards, info = scored_boards(registry, dataset, {}, seed or 0), {}
        submitted, notes = read_entries(paths, boards, ranked=ranked)
        for board in boards:
            for entry in submitted.get(board.dataset.name, ()):
                join(board, entry)
    if not any(board.dataset.ranked_units for board in boards):
        raise InputError(f"{dataset or paths[0]} has no gold standard to score against.")
    tables = evaluate(registry, boards, failures)
    notes = notes + failures.add_broken_plugins(registry)
    tables["failures"], info["seed"] = failures.table(), boards[0].seed
    result = Result(
        command="score", tables=tables, boards=boards, notes=notes, info=info, attachments=failures.tracebacks
    )
    return result.save(out, registry)


def read_entries(
    paths: Sequence[str | Path], boards: Sequence[Board], *, ranked: bool = False
) -> tuple[dict[str, list[Entry]], list[str]]:
    """Each submission as an entry for every dataset that it is for, by dataset name; and any warnings."""
    entries: dict[str, list[Entry]] = {}
    warnings: list[str] = []
    for path in map(Path, paths):
        refusals: list[InputError] = []
        for dataset in (board.dataset for board in boards):
            try:
                if dataset.task == "forecast":
                    outputs = read_predictions(path, dataset)
                else:
                    outputs, remarks = read_submission(path, dataset, ranked=ranked)
                    warnings += remarks
            except InputError as error:
                refusals.append(error)
            else:
                entry = Entry(dataset=dataset, name=_team(path), outputs=outputs, kind="submission")
                entries.setdefault(dataset.name, []).append(entry)
        faults = [error for error in refusals if not isinstance(error, OtherDataset)]
        if len(refusals) == len(boards):
            raise InputError(str((faults or refusals)[0]))
        warnings += [f"{path.name} is left out of one dataset: {fault}" for fault in faults]
    return entries, list(dict.fromkeys(warnings))


def _team(path: Path) -> str:
    path = path.resolve()
    stem = path.parent.name if path.name == "edges.csv" else path.name if path.is_dir() else path.stem
    return re.sub(r"-(Network|Prediction)(-Insilico)?$", "", stem, flags=re.IGNORECASE) or stem
