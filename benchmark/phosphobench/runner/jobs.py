"""A job is one method on one context, or on all of them if it is joint. This file runs one where it is."""

import functools
import pickle
import random
import sys
import time
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np

from phosphobench.arrays import Floats
from phosphobench.errors import InputError, Unsupported
from phosphobench.model.board import seeded
from phosphobench.model.context import Context, Request
from phosphobench.plugins.components import Method, component_of
from phosphobench.plugins.registry import Registry
from phosphobench.plugins.selection import Selection
from phosphobench.runner.invoke import BadOutput, invoke

Status: TypeAlias = Literal["done", "error", "timeout", "crashed", "skipped"]


@dataclass(frozen=True)
class Job:
    method: str
    parameters: Mapping[str, Any]
    data: tuple[bytes, ...]
    """A pickled (context, request) for each context: nothing else of the dataset travels."""
    seed: int
    purpose: tuple[str, ...]
    """With the seed, decides the job's random numbers."""
    plugin_files: tuple[str, ...] = ()
    function: bytes | None = None
    """The pickled function, for one that no plugin offers."""
    invoke: Callable[..., dict[str, Floats]] = invoke


@dataclass
class Outcome:
    status: Status
    outputs: dict[str, Floats] = field(default_factory=dict)
    message: str = ""
    traceback: str = ""
    seconds: float = 0.0
    peak_mb: float | None = None
    cached: bool = False
    bad_output: bool = False
    """Whether the error is in what the method returned."""


def pack_data(context: Context, request: Request | None) -> bytes:
    return pickle.dumps((context, request), pickle.HIGHEST_PROTOCOL)


def pack_function(registry: Registry, method: Method) -> bytes | None:
    """The pickled function, or None if a worker can find the method by its name."""
    if registry.offers(method):
        return None
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(method.function))
    except Exception as error:  # whatever the function's globals raise
        raise InputError(
            f"{method.name} can't be sent to a worker ({error}). Use debug=True, or a plugin file."
        ) from None


@functools.cache
def _registry(files: tuple[str, ...]) -> Registry:
    if files:
        sys.dont_write_bytecode = True  # also for what a plugin imports later; see `import_file`
    return Registry(files)


def execute(
    job: Job, selection: Selection[Method] | None = None, registry: Registry | None = None
) -> Outcome:
    """Run the job in this process. Whatever the method raises becomes the outcome."""
    started = time.perf_counter()
    try:
        registry = registry or _registry(job.plugin_files)
        selection = selection or _selection(job, registry)
        contexts, requests = zip(*map(pickle.loads, job.data), strict=True)
        # A method that ignores `rng` must still not depend on which jobs ran before it.
        legacy = int(seeded(job.seed, "global state", *job.purpose).integers(2**32))
        random.seed(legacy)
        np.random.seed(legacy)  # noqa: NPY002
        started = time.perf_counter()
        outputs = job.invoke(
            registry, selection, contexts, [r for r in requests if r], seeded(job.seed, *job.purpose)
        )
        outcome = Outcome("done", outputs)
    except Unsupported as reason:
        outcome = Outcome("skipped", message=str(reason))
    except BadOutput as error:
        outcome = Outcome("error", message=str(error), bad_output=True)
    except InputError as error:
        outcome = Outcome("error", message=str(error), traceback=traceback.format_exc())
    except (Exception, SystemExit) as error:
        outcome = Outcome(
            "error", message=f"{type(error).__name__}: {error}", traceback=traceback.format_exc()
        )
    outcome.seconds = time.perf_counter() - started
    return outcome


def _selection(job: Job, registry: Registry) -> Selection[Method]:
    if job.function is None:
        method = registry.methods.get(job.method) or registry.method(job.method).component
        return Selection(method, job.parameters)
    function = pickle.loads(job.function)
    component = component_of(function)
    return Selection(
        component if isinstance(component, Method) else Method(function=function, name=job.method),
        job.parameters,
    )
