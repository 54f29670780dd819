"""Arguments and options that several commands share, plugins' commands too."""

import os
import time
from pathlib import Path
from typing import Annotated

import typer

from phosphobench.errors import InputError

Data = Annotated[
    list[str], typer.Argument(metavar="DATA...", help="Data files, a dataset TOML or a dataset's name.")
]
Out = Annotated[
    Path | None, typer.Option("-o", "--out", metavar="DIR", help="Default: a new folder in results/runs/.")
]
Plugins = Annotated[
    list[Path] | None, typer.Option("--plugin", metavar="FILE.py", help="Load this plugin file too.")
]
Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Jobs at a time. Default: one for each core.")
]
Timeout = Annotated[float | None, typer.Option(metavar="SECONDS", help="Stop a job that takes longer.")]
Seed = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="Seeds methods and resampling. Default: 0.")
]
Force = Annotated[bool, typer.Option("--force", help="Run jobs even if their results are cached.")]
Debug = Annotated[
    bool, typer.Option("--debug", help="Run methods in this process, so that breakpoint() works.")
]
Scale = Annotated[
    str | None,
    typer.Option(metavar="linear|log2|log10|raw", help="What the files' values are. Default: linear."),
]
ContextBy = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMNS", help="What makes a context: cell-line,stimulus (default), cell-line or none."
    ),
]
Control = Annotated[
    str | None, typer.Option(metavar="NAME", help="The control's name, if not DMSO, none, control or empty.")
]
Until = Annotated[float | None, typer.Option(metavar="MINUTES", help="Set later samples aside.")]


def folder(out: Path | None, command: str) -> Path:
    """The given folder, or a new one. Its random ending keeps runs of the same second apart."""
    return out or Path(f"results/runs/{command}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}")


def parse_targets(texts: list[str] | None) -> dict[str, list[str]]:
    targets: dict[str, list[str]] = {}
    for text in texts or ():
        inhibitor, equals, nodes = text.partition("=")
        if not equals:
            raise InputError(f"--target {text}: write INHIBITOR=NODE[,NODE].")
        targets.setdefault(inhibitor.strip(), []).extend(filter(None, map(str.strip, nodes.split(","))))
    return targets
