"""What every command returns, and the folder in which it is kept."""

import contextlib
import datetime
import json
import platform
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

import pandas as pd

from phosphobench.errors import InputError, resolve
from phosphobench.formats.files import read_bytes
from phosphobench.formats.tables import to_csv
from phosphobench.model.board import Board, Entry
from phosphobench.plugins.registry import Registry
from phosphobench.storage import codec
from phosphobench.storage.folder import OutputFolder

FAILURE_COLUMNS = ["dataset", "method", "unit", "status", "message"]
REPORT = "report.html"
_MANIFEST = "run.json"
_STORE = "stored.npz"
_LIBRARIES = ("phosphobench", "numpy", "pandas", "scipy", "numba", "scikit-learn", "statsmodels")


@dataclass(eq=False, kw_only=True)
class Result:
    """Each table is an attribute, as in `result.leaderboard`, and a CSV file in the output folder."""

    command: str
    tables: dict[str, pd.DataFrame]
    boards: list[Board] = field(default_factory=list)
    """The datasets, with every entrant's outputs."""
    notes: list[str] = field(default_factory=list)
    """What was read and assumed, and warnings."""
    info: dict[str, Any] = field(default_factory=dict)
    """The content of `run.json`."""
    attachments: dict[str, bytes] = field(default_factory=dict)
    """More files for the folder, by relative path."""
    folder: Path | None = None

    def __post_init__(self) -> None:
        if "format_version" not in self.info:
            self.info = _provenance(self) | self.info

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name in (tables := vars(self).get("tables", {})):
            return tables[name]
        raise AttributeError(f"the result has no table {name!r}; it has {', '.join(tables)}")

    def __repr__(self) -> str:
        return f"<Result of {self.command}: {', '.join(self.tables)}>"

    @property
    def ok(self) -> bool:
        """Whether no job failed. A skipped job is no failure."""
        return "failures" not in self.tables or bool((self.tables["failures"]["status"] == "skipped").all())

    def board(self, dataset: str | None = None) -> Board:
        """A dataset's board. The name may be left out if there is only one."""
        return self.boards[_position("dataset", dataset, [board.dataset.name for board in self.boards])]

    def entry(self, method: str | None = None, dataset: str | None = None) -> Entry:
        """A method's outputs on a dataset. `entry.frame(context)` labels one of them."""
        entries = self.board(dataset).entries
        if method is None:
            entries = [entry for entry in entries if entry.kind in ("method", "submission")] or entries
        return entries[_position("method", method, [entry.name for entry in entries])]

    def save(self, out: str | Path | None, registry: Registry | None = None) -> "Result":
        """Write the folder, unless `out` is None."""
        if out is None:
            return self
        files = {f"{name}.csv": to_csv(table) for name, table in self.tables.items()} | self.attachments
        stored = {"tables": self.tables, "boards": [_stored(board) for board in self.boards]}
        files[_STORE] = codec.dumps(stored)
        files[_MANIFEST] = json.dumps(self.info | {"notes": self.notes}, indent=1, default=str).encode()
        folder = OutputFolder(out, self.command)
        folder.check([REPORT])
        folder.write(files)
        self.folder = folder.path
        if self.boards:
            self.write_report(registry or Registry())
        return self

    def write_report(self, registry: Registry) -> Path:
        from phosphobench.reporting.page import render

        assert self.folder is not None
        OutputFolder(self.folder, self.command).write(
            {REPORT: render(self, registry).encode()}, keep_others=True
        )
        return self.folder / REPORT


def reserve(out: str | Path | None, command: str, tables: Sequence[str]) -> None:
    """Refuse an output folder before the work is done, not after."""
    if out is not None:
        OutputFolder(out, command).check([_MANIFEST, _STORE, REPORT, *(f"{name}.csv" for name in tables)])


def _position(kind: str, name: str | None, names: list[str]) -> int:
    if name is None:
        if len(names) != 1:
            raise InputError(f"name the {kind}: the run has {', '.join(names) or 'none'}.")
        return 0
    return names.index(name if name in names else resolve(kind, name, names))


def _provenance(result: Result) -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for library in _LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions[library] = metadata.version(library)
    return {
        "format_version": codec.FORMAT_VERSION,
        "command": result.command,
        "created": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        "versions": versions,
        "datasets": [
            {
                "name": board.dataset.name,
                "parameters": dict(board.parameters),
                "sha256": codec.digest(board.dataset.contexts),
                "checksums": dict(board.dataset.checksums),
            }
            for board in result.boards
        ],
    }


def _stored(board: Board) -> dict[str, Any]:
    entries = [
        {"name": e.name, "kind": e.kind, "parameters": e.parameters, "outputs": e.outputs}
        for e in board.entries
    ]
    return {"dataset": board.dataset, "seed": board.seed, "parameters": board.parameters, "entries": entries}


def is_run_folder(path: Path) -> bool:
    return (path / _MANIFEST).is_file()


def open_run(folder: str | Path) -> Result:
    """The result saved in `folder`, with its data and outputs. Nothing is downloaded or run."""
    folder = Path(folder)
    if not is_run_folder(folder):
        raise InputError(f"{folder}: not a run folder; it has no {_MANIFEST}.")
    try:
        info = json.loads(read_bytes(folder / _MANIFEST))
        version, command = int(info["format_version"]), info["command"]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{folder / _MANIFEST}: damaged, or not written by phosphobench.") from None
    if version > codec.FORMAT_VERSION:
        raise InputError(
            f"{folder}: has format version {version}, from a later release. Upgrade phosphobench."
        )
    try:
        stored = codec.load(folder / _STORE)
    except (OSError, ValueError) as error:
        raise InputError(f"{folder / _STORE}: {getattr(error, 'strerror', error)}.") from None
    boards = [
        Board(**board | {"entries": [Entry(dataset=board["dataset"], **entry) for entry in board["entries"]]})
        for board in stored["boards"]
    ]
    return Result(
        command=command,
        tables=stored["tables"],
        boards=boards,
        notes=info.pop("notes", []),
        info=info,
        folder=folder,
    )
