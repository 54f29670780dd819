"""The decorators that make a function a method, predictor, dataset, scorer or analysis.

Each returns the function itself, with a description attached, so that it can still be called and tested.
"""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar, overload

from phosphobench.errors import InputError, resolve
from phosphobench.plugins.needs import NEEDS

F = TypeVar("F", bound=Callable[..., Any])
Task: TypeAlias = Literal["network", "forecast"]
_ATTRIBUTE = "__phosphobench__"
WAIVABLE_CHECKS = (
    "inputs",
    "seed",
    "node-names",
    "node-order",
    "constant-protein",
    "missing-sample",
    "missing-values",
)


@dataclass(frozen=True, kw_only=True)
class Component:
    function: Callable[..., Any]
    name: str

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.function) or "").partition("\n")[0]

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        """The keyword-only arguments but `rng`. A trailing underscore, as in `lambda_`, is not typed."""
        return {
            name.removesuffix("_"): parameter
            for name, parameter in self.signature.parameters.items()
            if parameter.kind is parameter.KEYWORD_ONLY and name != "rng"
        }


@dataclass(frozen=True, kw_only=True)
class Method(Component):
    task: Task = "network"
    joint: bool = False
    needs: tuple[str, ...] = ()
    default: bool = False
    control: bool = False
    files: tuple[Path, ...] = ()
    programs: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    waives: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class DatasetSource(Component):
    default: bool = False
    fetch: Callable[[], object] | None = None


@dataclass(frozen=True, kw_only=True)
class Scorer(Component):
    task: Task = "network"


@dataclass(frozen=True, kw_only=True)
class Analysis(Component):
    needs_gold: bool = True


def component_of(function: object) -> Component | None:
    """The description that a decorator attached to `function`, if any."""
    return vars(function).get(_ATTRIBUTE) if inspect.isfunction(function) else None


def folder_of(namespace: Mapping[str, Any]) -> Path:
    """The folder of a module's file; for a notebook, the working folder."""
    return Path(namespace["__file__"]).absolute().parent if "__file__" in namespace else Path.cwd()


def _decorate(function: F | None, kind: type[Component], name: str | None, **options: Any) -> Any:
    def attach(function: F) -> F:
        if not inspect.isfunction(function):
            raise InputError(f"{function!r} is not a function. Give options by name, as in name='my-method'.")
        label = name or function.__name__.strip("_").replace("_", "_" if kind is Scorer else "-")
        if not re.fullmatch(r"[^:,\s]([^:,]*[^:,\s])?", label):
            raise InputError(f"{label!r} can't be a name: colons and commas set parameters off.")
        if "files" in options:
            folder = folder_of(inspect.unwrap(function).__globals__)
            options["files"] = tuple(folder / file for file in options["files"])
        setattr(function, _ATTRIBUTE, kind(function=function, name=label, **options))
        return function

    return attach if function is None else attach(function)


def _as_tuple(value: str | Path | Sequence[Any]) -> tuple[Any, ...]:
    return (value,) if isinstance(value, str | Path) else tuple(value)


def _waivers(waives: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(waives, Mapping) or not all(
        isinstance(why, str) and why.strip() for why in waives.values()
    ):
        raise InputError('give each waived check with its reason, as in waives={"node-order": "why"}.')
    return {resolve("check", name, WAIVABLE_CHECKS, place="waives"): why for name, why in waives.items()}


@overload
def method(function: F, /) -> F: ...
@overload
def method(
    *,
    name: str | None = ...,
    joint: bool = ...,
    needs: Sequence[str] = ...,
    files: Sequence[str | Path] = ...,
    programs: Sequence[str] = ...,
    uses: Sequence[str] = ...,
    waives: Mapping[str, str] | None = ...,
    default: bool = ...,
    control: bool = ...,
    task: Task = ...,
) -> Callable[[F], F]: ...
def method(
    function: F | None = None,
    /,
    *,
    name: str | None = None,
    joint: bool = False,
    needs: Sequence[str] = (),
    files: Sequence[str | Path] = (),
    programs: Sequence[str] = (),
    uses: Sequence[str] = (),
    waives: Mapping[str, str] | None = None,
    default: bool = False,
    control: bool = False,
    task: Task = "network",
) -> Any:
    """Make `function(context, *, parameters...)` an inference method.

    It returns non-negative edge scores, parents × children, as a DataFrame or an array in node order.

    name:     default is the function's, with hyphens for underscores.
    joint:    take a list of all contexts and return their networks, as a list or a dict by name.
    needs:    any of "prior", "time-courses", "inhibitors", "targets", "replicates".
    files:    scripts or data that it reads, relative to its source file. Editing one reruns it.
    programs: programs that it starts, by name or path. Reinstalling one reruns it.
    uses:     methods that it runs with `pb.call`, or parameters that name one.
    waives:   checks of `phosphobench check` that it can't pass, each with the reason.
    default:  run it when no method is named.
    control:  it infers nothing; it joins every run and stays out of ensembles.
    """
    return _decorate(
        function,
        Method,
        name,
        task=task,
        joint=joint,
        needs=tuple(
            resolve("need", need.replace("_", "-").replace(" ", "-"), NEEDS) for need in _as_tuple(needs)
        ),
        files=_as_tuple(files),
        programs=_as_tuple(programs),
        uses=_as_tuple(uses),
        waives=_waivers(waives or {}),
        default=default,
        control=control,
    )


@overload
def predictor(function: F, /) -> F: ...
@overload
def predictor(**options: Any) -> Callable[[F], F]: ...
def predictor(function: F | None = None, /, **options: Any) -> Any:
    """Make `function(context, request, *, parameters...)` a predictor, with the options of `method`.

    It returns log2 values, `request.samples` × nodes. A joint predictor takes a list of each.
    """
    attach = method(task="forecast", **options)
    return attach if function is None else attach(function)


@overload
def dataset(function: F, /) -> F: ...
@overload
def dataset(
    *, name: str | None = ..., default: bool = ..., fetch: Callable[[], object] | None = ...
) -> Callable[[F], F]: ...
def dataset(
    function: F | None = None,
    /,
    *,
    name: str | None = None,
    default: bool = False,
    fetch: Callable[[], object] | None = None,
) -> Any:
    """Make `function(*, parameters...) -> Dataset` a dataset. `fetch` downloads the files that it needs."""
    return _decorate(function, DatasetSource, name, default=default, fetch=fetch)


@overload
def scorer(function: F, /) -> F: ...
@overload
def scorer(*, name: str | None = ..., task: Task = ...) -> Callable[[F], F]: ...
def scorer(function: F | None = None, /, *, name: str | None = None, task: Task = "network") -> Any:
    """Make `function(entry) -> {unit: value}` a metric in `scores.csv`. The unit "all" is the dataset."""
    return _decorate(function, Scorer, name, task=task)


@overload
def analysis(function: F, /) -> F: ...
@overload
def analysis(*, name: str | None = ..., needs_gold: bool = ...) -> Callable[[F], F]: ...
def analysis(function: F | None = None, /, *, name: str | None = None, needs_gold: bool = True) -> Any:
    """Make `function(board) -> {name: DataFrame}` a source of tables about a whole field of entries.

    The columns of a table called "leaderboard" join the leaderboard by `method`.
    """
    return _decorate(function, Analysis, name, needs_gold=needs_gold)
