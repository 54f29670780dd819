"""Writing a stored run's report again."""

from collections.abc import Sequence
from pathlib import Path

from phosphobench.commands.load import listed
from phosphobench.errors import InputError
from phosphobench.plugins.registry import Registry
from phosphobench.results import open_run


def report(run: str | Path, *, plugins: str | Path | Sequence[str | Path] = ()) -> Path:
    """Write `report.html` in a run's folder, from what is stored there. Returns its path."""
    result = open_run(run)
    if not result.boards:
        raise InputError(f"{run}: `{result.command}` has no report.")
    return result.write_report(Registry(listed(plugins)))
