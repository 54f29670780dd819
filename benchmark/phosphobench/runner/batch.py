"""Methods × datasets → outputs, from the cache where it has them."""

import contextlib
import functools
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from phosphobench.errors import InputError
from phosphobench.model.board import WHOLE_DATASET
from phosphobench.model.dataset import Dataset
from phosphobench.plugins.components import Method
from phosphobench.plugins.needs import unmet
from phosphobench.plugins.registry import Registry
from phosphobench.plugins.selection import Selection
from phosphobench.runner import backends
from phosphobench.runner.identity import Identities, is_offered
from phosphobench.runner.jobs import Job, Outcome, execute
from phosphobench.storage import cache, codec
from phosphobench.storage.fingerprint import Fingerprint


@dataclass(frozen=True, kw_only=True)
class Options:
    seed: int = 0
    jobs: int | None = None
    timeout: float | None = None
    scheduler: str | None = None
    force: bool = False
    debug: bool = False

    def __post_init__(self) -> None:
        if (
            self.seed < 0
            or (self.jobs is not None and self.jobs < 1)
            or not (self.timeout is None or self.timeout > 0)
        ):
            raise InputError("the seed must be 0 or more, and jobs and timeout more than 0.")
        if self.debug and (self.timeout or self.scheduler):
            raise InputError(
                "--debug runs methods in this process, so it can't have --timeout or --scheduler."
            )


@dataclass(eq=False)
class Work:
    """One job, with where it belongs and how it ended."""

    dataset: Dataset
    method: Selection[Method]
    unit: str
    contexts: list[str]
    salt: str = ""
    """The dataset's parameters, so that two seeds of a simulator don't share random numbers."""
    outcome: Outcome | None = None


def plan(dataset: Dataset, method: Selection[Method], salt: str = "") -> list[Work]:
    """The jobs of a method on a dataset. Those that the data can't support are skipped already."""
    component = method.component
    if component.task != dataset.task:
        wants = {"network": "networks", "forecast": "predicted time courses"}
        reasons = dict.fromkeys(
            dataset.by_name, f"gives {wants[component.task]}, and the dataset wants {wants[dataset.task]}"
        )
    else:
        reasons = {c.name: reason for c in dataset.contexts if (reason := unmet(component.needs, c))}
    skipped = [
        Work(dataset, method, name, [name], salt, Outcome("skipped", message=why))
        for name, why in reasons.items()
    ]
    names = [name for name in dataset.by_name if name not in reasons]
    if component.joint and names:
        return [*skipped, Work(dataset, method, WHOLE_DATASET, names, salt)]
    return skipped + [Work(dataset, method, name, [name], salt) for name in names]


def run_batch(
    works: Sequence[Work],
    registry: Registry,
    options: Options,
    finished: Callable[[Work], None] = lambda work: None,
) -> None:
    """Give each piece of work its outcome. Outputs are cached one by one, as they arrive."""
    identities = Identities(registry)

    @functools.cache
    def data_digest(dataset: Dataset, name: str) -> str:
        return codec.digest([dataset[name], dataset.requests.get(name)])

    @functools.cache
    def pickled(dataset: Dataset, name: str) -> bytes:
        return pickle.dumps((dataset[name], dataset.requests.get(name)), pickle.HIGHEST_PROTOCOL)

    code: dict[str, tuple[Fingerprint, str | None]] = {}
    pending: list[tuple[Work, str | None]] = []
    for work in works:
        if work.outcome is None:
            if work.method.label not in code:
                found = identities.of(work.method)
                code[work.method.label] = found, None if options.debug else found.digest
            key = None
            if version := code[work.method.label][1]:
                data = [data_digest(work.dataset, name) for name in work.contexts]
                key = codec.digest([version, repr(work.method.given), options.seed, _purpose(work), data])
            if key and not options.force and (stored := cache.get(key)):
                work.outcome = Outcome("done", **stored, cached=True)
            else:
                pending.append((work, key))
                continue
        finished(work)
    if not pending:
        return

    pending.sort(key=lambda each: -len(each[0].contexts))  # joint jobs are the longest, so they start first
    functions = {work.method.label: work.method.component for work, _ in pending}
    travelling = {
        label: _pickled_function(method)
        for label, method in functions.items()
        if not (options.debug or is_offered(registry, method))
    }
    jobs = [
        Job(
            work.method.component.name,
            work.method.given,
            tuple(pickled(work.dataset, name) for name in work.contexts),
            options.seed,
            _purpose(work),
            tuple(map(str, registry.files)),
            travelling.get(work.method.label),
        )
        for work, _ in pending
    ]
    if options.debug:
        arrivals = ((i, execute(job, pending[i][0].method, registry)) for i, job in enumerate(jobs))
    elif options.scheduler:
        local = {path for found, _ in code.values() for path in found.stamps if not _is_installed(path)}
        arrivals = backends.run_on_cluster(
            jobs, options.scheduler, options.timeout, {*registry.files, *local}
        )
    else:
        arrivals = backends.run_locally(jobs, options.jobs, options.timeout)
    with contextlib.closing(arrivals):
        for position, outcome in arrivals:
            work, key = pending[position]
            work.outcome = outcome
            # A file that was edited during the run may have been read in either state.
            if key and outcome.status == "done" and code[work.method.label][0].is_current():
                cache.put(
                    key, {"outputs": outcome.outputs, "seconds": outcome.seconds, "peak_mb": outcome.peak_mb}
                )
            finished(work)


def _purpose(work: Work) -> tuple[str, ...]:
    return work.method.component.name, work.salt, work.unit


def _is_installed(path: Path) -> bool:
    """Whether each machine of a cluster has its own copy."""
    return any(part in ("site-packages", "dist-packages") for part in path.parts) or any(
        (folder / "py.typed").is_file() and folder.name.startswith("phosphobench") for folder in path.parents
    )


def _pickled_function(method: Method) -> bytes:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(method.function))
    except Exception as error:  # whatever the function's globals raise
        raise InputError(
            f"{method.name} can't be sent to a worker ({error}). Use debug=True, or a plugin file."
        ) from None
