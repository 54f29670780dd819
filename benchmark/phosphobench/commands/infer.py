"""One method's networks, with no scoring."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from phosphobench.commands.evaluation import Failures, evaluate
from phosphobench.commands.execution import MethodLike, fill_boards, select_method
from phosphobench.commands.load import Data, listed, load_board
from phosphobench.errors import InputError
from phosphobench.formats.edges import edge_list, edges_of_contexts, write_graphml
from phosphobench.formats.submissions import file_stem
from phosphobench.model.dataset import Dataset
from phosphobench.plugins.registry import Registry
from phosphobench.results import Result, reserve
from phosphobench.runner.batch import Options

GRAPHML_EDGES = 5_000


def infer(
    data: Data,
    method: MethodLike,
    *,
    targets: Mapping[str, str | Sequence[str]] | None = None,
    prior: str | Path | pd.DataFrame | None = None,
    out: str | Path | None = None,
    plugins: str | Path | Sequence[str | Path] = (),
    jobs: int | None = None,
    timeout: float | None = None,
    seed: int = 0,
    force: bool = False,
    debug: bool = False,
    progress: bool = False,
    **settings: Any,
) -> Result:
    """Infer a network for each context of files, a DataFrame or a dataset's training data.

    `result.edges` has the columns context, source, target and score. `settings` are the other keys of a
    dataset TOML: `scale`, `context_by`, `control` and so on.
    """
    options = Options(seed=seed, jobs=jobs, timeout=timeout, force=force, debug=debug)
    reserve(out, "infer", ("edges", "failures"))
    registry, failures = Registry(listed(plugins)), Failures()
    selection = select_method(registry, method)
    if selection.component.task != "network":
        raise InputError(f"{selection.label} is a predictor. `infer` takes an inference method.")
    board = load_board(
        registry, data, {"targets": targets or None, "prior": prior, **settings}, for_scoring=False
    )
    given = board.dataset
    board.dataset = Dataset(
        contexts=given.contexts, name=given.name, notes=given.notes, checksums=given.checksums
    )
    info = fill_boards(registry, {board: [selection]}, options, failures, progress)
    if not board.entries and all(row[3] == "skipped" for row in failures.rows):
        raise InputError(f"{selection.label} can't run on {given.name}: it {failures.rows[0][4]}.")

    notes, outputs, attachments = list(given.notes), {}, {}
    if board.entries:
        outputs = {
            name: network * np.outer(*[given[name].varying] * 2)
            for name, network in board.entries[0].outputs.items()
        }
        board.entries[0] = replace(board.entries[0], outputs=outputs)
    if constant := sorted(
        {node for c in given.contexts for node, varies in zip(c.nodes, c.varying, strict=True) if not varies}
    ):
        notes.append(f"No edges where they are constant: {', '.join(constant)}.")
    for name, network in outputs.items() if out is not None else ():
        edges = edge_list(given[name].nodes, network, GRAPHML_EDGES)
        attachments[f"networks/{file_stem(name)}.graphml"] = write_graphml(given[name].nodes, {name: edges})
    if out is not None and any(np.count_nonzero(network) > GRAPHML_EDGES for network in outputs.values()):
        notes.append(f"Each GraphML file has the {GRAPHML_EDGES:,} strongest edges; edges.csv has all.")
    tables = evaluate(registry, [board], failures)
    notes += failures.add_broken_plugins(registry)
    del tables["scores"], tables["leaderboard"]
    tables = {"edges": edges_of_contexts(given, outputs), **tables, "failures": failures.table()}
    result = Result(
        command="infer",
        tables=tables,
        boards=[board],
        notes=notes,
        info=info,
        attachments=attachments | failures.tracebacks,
    )
    return result.save(out, registry)
