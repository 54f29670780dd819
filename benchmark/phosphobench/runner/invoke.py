"""Calling a method in this process, and checking what it returns."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
import pandas as pd

from phosphobench.arrays import Floats
from phosphobench.errors import InputError, Unsupported
from phosphobench.model.context import Context, Request
from phosphobench.plugins.components import Method
from phosphobench.plugins.needs import unmet
from phosphobench.plugins.registry import Registry
from phosphobench.plugins.selection import Selection

_running: ContextVar[tuple[Registry, Selection[Method]] | None] = ContextVar("running", default=None)


class BadOutput(Exception):
    """A method returned something that is not a network or a prediction."""


def refuse_inside_method(what: str) -> None:
    if _running.get() is not None:
        raise RuntimeError(f"a method may not call {what}: it could reach the gold")


@contextmanager
def _as_running(registry: Registry, selection: Selection[Method]) -> Iterator[None]:
    token = _running.set((registry, selection))
    try:
        yield
    finally:
        _running.reset(token)


def invoke(
    registry: Registry,
    selection: Selection[Method],
    contexts: Sequence[Context],
    requests: Sequence[Request],
    rng: np.random.Generator,
) -> dict[str, Floats]:
    """The method's checked output for each context."""
    method, arguments = selection.component, selection.arguments
    if "rng" in method.signature.parameters:
        arguments["rng"] = rng
    for context in contexts:
        if reason := unmet(method.needs, context):
            raise Unsupported(reason)
    # Taken first, since a method could change what it is handed.
    layouts = [(context.name, context.nodes) for context in contexts]
    wanted = [(request.samples["inhibitor"].tolist(), dict(request.targets)) for request in requests]
    inputs = [list(contexts), list(requests)] if method.task == "forecast" else [list(contexts)]
    with _as_running(registry, selection):
        if method.joint:
            outputs = _in_order(method.function(*inputs, **arguments), [name for name, _ in layouts])
        else:
            outputs = [method.function(*each, **arguments) for each in zip(*inputs, strict=True)]
    if method.task == "network":
        return {
            name: as_network(output, nodes) for (name, nodes), output in zip(layouts, outputs, strict=True)
        }
    return {
        name: as_prediction(output, nodes, *request)
        for (name, nodes), output, request in zip(layouts, outputs, wanted, strict=True)
    }


def inner_methods(registry: Registry, selection: Selection[Method]) -> list[Selection[Method]]:
    """The methods that `selection` declares in `uses`."""
    return [registry.method(str(selection.values.get(name, name))) for name in selection.component.uses]


def call(
    method: str, contexts: Sequence[Context], rng: np.random.Generator | None = None
) -> dict[str, Floats]:
    """Run an inference method, such as `"idbn:lambda=1"`, here and now. Returns arrays by context name.

    A method that calls another declares it in `uses`, so that a change to either one reruns it.
    """
    registry, outer = _running.get() or (Registry(), None)
    inner = registry.method(method)
    if outer and inner.component not in [used.component for used in inner_methods(registry, outer)]:
        raise InputError(
            f"{outer.component.name} calls {inner.component.name}: add uses=[{inner.component.name!r}]."
        )
    if inner.component.task != "network":
        raise InputError(f"{inner.component.name} is a predictor, not an inference method.")
    return invoke(registry, inner, contexts, (), rng or np.random.default_rng(0))


def _in_order(outputs: Any, names: list[str]) -> list[Any]:
    if isinstance(outputs, Mapping):
        if set(outputs) != set(names):
            wrong = sorted(map(str, set(outputs) ^ set(names)))
            raise BadOutput(
                f"the keys of the result must be the contexts' names; {wrong[0]!r} is on one side only"
            )
        return [outputs[name] for name in names]
    if isinstance(outputs, pd.DataFrame) or not hasattr(outputs, "__iter__"):
        raise BadOutput(f"a joint method returns a list or a dict, not a {type(outputs).__name__}")
    if len(outputs := list(outputs)) != len(names):
        raise BadOutput(f"returned {len(outputs)} results for {len(names)} contexts")
    return list(outputs)


def _as_array(output: Any, shape: tuple[int, int], nodes: tuple[str, ...], axes: Sequence[str]) -> Floats:
    if output is None:
        raise BadOutput("returned None")
    if isinstance(output, pd.DataFrame):
        for axis in axes:
            labels = getattr(output, axis).tolist()
            if labels == list(nodes) or labels == list(range(len(labels))):
                continue
            if wrong := set(labels) ^ set(nodes):
                name = min(wrong, key=str)
                fault = "missing" if name in nodes else "not one"
                raise BadOutput(f"the labels of the {axis} must be the nodes: {name!r} is {fault}")
            if len(labels) == len(nodes):
                output = output.reindex(list(nodes), axis=axis)
    try:
        if np.iscomplexobj(output):
            raise TypeError
        array = np.array(output, float)
    except (TypeError, ValueError):
        raise BadOutput(f"returned a {type(output).__name__} that is not a matrix of real numbers") from None
    if array.shape != shape:
        raise BadOutput(f"returned the shape {array.shape}, not {shape}")
    return array


def as_network(output: Any, nodes: tuple[str, ...]) -> Floats:
    network = _as_array(output, (len(nodes), len(nodes)), nodes, ("index", "columns"))
    for fault, wrong in (
        ("NaN", np.isnan(network)),
        ("infinite", np.isinf(network)),
        ("negative", network < 0),
    ):
        if wrong.any():
            parent, child = np.argwhere(wrong)[0]
            raise BadOutput(f"{wrong.sum()} scores are {fault}, such as {nodes[parent]} → {nodes[child]}")
    return network


def as_prediction(
    output: Any, nodes: tuple[str, ...], inhibitors: list[str], targets: Mapping[str, tuple[str, ...]]
) -> Floats:
    prediction = _as_array(output, (len(inhibitors), len(nodes)), nodes, ("columns",))
    for row, column in np.argwhere(~np.isfinite(prediction)):
        if nodes[column] not in targets.get(inhibitors[row], ()):
            raise BadOutput(f"the prediction of {nodes[column]} in row {row} is {prediction[row, column]}")
    return prediction
