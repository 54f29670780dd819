"""Results in the terminal. Users' text is never read as markup."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from phosphobench.results import REPORT, Result

_LEADERBOARD = {
    "rank": "rank",
    "method": "method",
    "mean_rank": "mean\nrank",
    "mean_score": "score",
    "significant": "FDR\n< 5%",
    "target_specificity": "target\nspec.",
    "context_specificity": "context\nspec.",
    "challenge_rank": "among\nteams",
    "verdict": "",
}
_STYLES = {"control": "dim", "ensemble": "italic"}
_WIDTH_IN_FILES = 160
_FAILURES_SHOWN = 12


def console(*, stderr: bool = False) -> Console:
    terminal = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not terminal.is_terminal:
        terminal.width = _WIDTH_IN_FILES
    return terminal


def say(text: str, style: str = "", *, stderr: bool = False) -> None:
    console(stderr=stderr).print(Text(text, style), soft_wrap=True)


def _cell(value: Any, column: str) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, bool):
        return "yes" if value else ""
    if not isinstance(value, float):
        return str(value)
    digits = {"mean_score": ".6f", "mean_rank": ".2f", "challenge_rank": ".0f"}
    return format(value, digits.get(column, ".3f" if "specificity" in column else ".6g"))


def table(frame: pd.DataFrame, title: str = "", headings: Mapping[str, str] | None = None) -> None:
    """Print the columns that `headings` names, or all, leaving out empty ones."""
    headings = headings or {column: column.replace("_", " ") for column in frame}
    columns = [column for column in headings if column in frame and frame[column].notna().any()]
    drawn = Table(
        title=Text(title, "bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    for column in columns:
        numeric = pd.api.types.is_numeric_dtype(frame[column]) and frame[column].dtype != bool
        drawn.add_column(
            Text(headings[column]), justify="right" if numeric else "left", no_wrap=numeric, overflow="fold"
        )
    for row in frame.to_dict("records"):
        drawn.add_row(
            *(Text(_cell(row[column], column)) for column in columns), style=_STYLES.get(row.get("kind"))
        )
    console().print(drawn)


def _verdict(row: Mapping[str, Any]) -> str:
    remarks = [] if row["kind"] in ("method", "submission") else [row["kind"]]
    if row.get("failed_units"):
        remarks.append(f"failed in {row['failed_units']:.0f}")
    if isinstance(row.get("beaten_by"), str) and row["beaten_by"]:
        remarks.append(f"not above {row['beaten_by']}")
    return "; ".join(remarks)


def leaderboards(result: Result) -> None:
    metrics = {board.dataset.name: board.dataset.metric.upper() for board in result.boards}
    for name, rows in result.leaderboard.groupby("dataset", sort=False):
        records = rows.to_dict("records")
        rows = rows.assign(
            verdict=list(map(_verdict, records)),
            significant=[f"{row.get('significant_units', 0):.0f}/{row['units']}" for row in records],
        )
        table(rows, name, _LEADERBOARD | {"mean_score": metrics[name]})
    for task, rows in result.combined.groupby("task", sort=False) if "combined" in result.tables else ():
        headings = {"rank": "rank", "method": "method", "mean_rank": "mean of ranks"}
        table(rows, f"All {rows['datasets'].iloc[0]} {task} datasets", headings)


def finish(result: Result) -> None:
    """Print the notes, the failures and where the files are. Exits with status 1 if a job failed."""
    for note in result.notes:
        say(note)
    if "failures" in result.tables:
        groups = list(result.failures.groupby(["dataset", "method", "status", "message"], sort=False)["unit"])
        for (dataset, method, status, message), units in groups[:_FAILURES_SHOWN]:
            where = units.iloc[0] if len(units) == 1 else f"{len(units)} contexts"
            where = f" on {dataset}" * bool(dataset) + f" ({where})" * (where != "all")
            say(f"{status}: {method}{where}: {message}", "yellow" if status == "skipped" else "red")
        if len(groups) > _FAILURES_SHOWN:
            say(f"{len(groups) - _FAILURES_SHOWN} more are in failures.csv.")
    if jobs := [job for job in result.info.get("jobs", ()) if job["status"] != "skipped"]:
        say(f"{len(jobs)} job{'s' * (len(jobs) > 1)}, {sum(job['cached'] for job in jobs)} from the cache.")
    if result.folder is not None:
        say(
            f"Saved in {result.folder}" + (f"; open {result.folder / REPORT}" if result.boards else ""),
            "bold",
        )
    if not result.ok:
        raise typer.Exit(1)


def catalogue(frame: pd.DataFrame, title: str) -> None:
    """Components with their summaries and parameters. A star marks those that run when none is named."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for row in frame.to_dict("records"):
        kind = "" if title.startswith(row["kind"]) else f"[{row['kind']}] "
        about = Text.assemble(
            kind, row["summary"], (f"\n{row['parameters']}" if row["parameters"] else "", "dim")
        )
        grid.add_row(Text(row["name"] + " *" * row["default"], "cyan"), about)
    say(f"{title.capitalize()} (* runs by default)", "bold")
    console().print(grid, "")
