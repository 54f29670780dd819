"""Progress bars on standard error."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from phosphobench.runner.batch import Work


@contextmanager
def progress_bars(works: Sequence[Work], *, shown: bool) -> Iterator[Callable[[Work], None]]:
    """A bar for each method. Yields the function to call when a job ends."""
    if not (shown and sys.stderr.isatty()):
        yield lambda work: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        totals = Counter(work.method.component.name for work in works)
        bars = {name: progress.add_task(name, total=total) for name, total in totals.items()}
        yield lambda work: progress.advance(bars[work.method.component.name])
