"""Finding a dataset by its name, its TOML file or its data files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from phosphobench.errors import InputError
from phosphobench.model.board import Board
from phosphobench.model.context import Context
from phosphobench.model.dataset import Dataset
from phosphobench.model.description import Description
from phosphobench.plugins.registry import Registry, in_order
from phosphobench.plugins.selection import parse
from phosphobench.runner.invoke import refuse_inside_method

Source: TypeAlias = str | Path | pd.DataFrame | Dataset
Data: TypeAlias = Source | Sequence[Source]
_OPTIONS = ("prior", "targets", "scale", "context_by", "control", "until")


def listed(value: object) -> list[Any]:
    """One thing may stand for a list of one."""
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def load(data: Data, /, *, plugins: Sequence[str | Path] = (), **settings: Any) -> Dataset:
    """A dataset, from its name (`"erbb-insilico:seed=3"`), a dataset TOML, data files or a DataFrame.

    `settings` are a named dataset's parameters, or else the keys of a dataset TOML, such as `scale`.
    """
    return load_board(Registry(listed(plugins)), data, settings, for_scoring=None).dataset


def load_board(
    registry: Registry, data: Data, settings: Mapping[str, Any], *, for_scoring: bool | None
) -> Board:
    """The dataset on an empty board. `for_scoring` is as in `Description`."""
    refuse_inside_method("a dataset loader")
    sources: list[Any] = listed(data)
    settings = {key: value for key, value in settings.items() if value is not None}
    if not sources:
        raise InputError("give a dataset's name, a dataset TOML or data files.")
    first = sources[0]
    is_toml = isinstance(first, str | Path) and str(first).lower().endswith(".toml")
    is_named = isinstance(first, str) and _is_name(first, registry)
    if len(sources) > 1 and (is_toml or is_named or isinstance(first, Dataset)):
        raise InputError(f"{first} is a whole dataset, and can't be joined with others. Give it alone.")
    if is_named or isinstance(first, Dataset):
        dataset, parameters, rest = _named(registry, first, settings) if is_named else (first, {}, settings)
        dataset = replace(dataset, name=dataset.name or "data")
        if rest:
            dataset = _described(registry, Description(name=dataset.name, settings=rest, dataset=dataset))
    else:
        description = _describe_toml(Path(first), settings) if is_toml else _describe_files(sources, settings)
        dataset = _described(registry, replace(description, for_scoring=for_scoring))
        parameters = settings if is_toml else {}
    return Board(dataset=_with_plugin_priors(registry, dataset), entries=[], parameters=parameters)


def _named(
    registry: Registry, text: str, settings: Mapping[str, Any]
) -> tuple[Dataset, dict[str, Any], dict[str, Any]]:
    """The dataset, its parameters, and the options of `infer` and `changes` that are none of them."""
    own = registry.datasets.get(text.partition(":")[0])
    rest = {k: v for k, v in settings.items() if k in _OPTIONS and not (own and k in own.parameters)}
    selection = registry.dataset(text, {k: v for k, v in settings.items() if k not in rest})
    return (
        replace(selection.component.function(**selection.arguments), name=selection.label),
        selection.values,
        rest,
    )


def _described(registry: Registry, description: Description) -> Dataset:
    dataset: Dataset | None = registry.hook.phosphobench_described_dataset(description=description)
    if dataset is None:
        cause = f"{description.place or description.name}: no plugin can read this dataset."
        raise InputError("\n".join([cause, *map(str, registry.broken)]))
    return replace(dataset, name=dataset.name or description.name)


def _is_name(text: str, registry: Registry) -> bool:
    name = text.partition(":")[0]
    return name in registry.datasets or not (Path(text).is_file() or Path(name).suffix or "/" in name)


def _describe_toml(path: Path, settings: Mapping[str, Any]) -> Description:
    from phosphobench.formats.settings import read_toml

    written = {key.replace("-", "_"): value for key, value in read_toml(path).items()}
    given = {
        key.replace("-", "_"): _from_here(value) if key == "prior" else value
        for key, value in settings.items()
    }
    return Description(name=path.stem, settings=written | given, folder=path.parent, place=str(path))


def _from_here(value: Any) -> Any:
    return Path(value).absolute() if isinstance(value, str | Path) else value


def _describe_files(sources: list[Any], settings: Mapping[str, Any]) -> Description:
    files = [Path(source) for source in sources if not isinstance(source, pd.DataFrame)]
    return Description(
        name=files[0].stem if len(sources) == len(files) == 1 else "data",
        settings={**settings, "files": files},
        frames=[source for source in sources if isinstance(source, pd.DataFrame)],
    )


def _with_plugin_priors(registry: Registry, dataset: Dataset) -> Dataset:
    if not registry.hook.phosphobench_priors.get_hookimpls():
        return dataset

    def extended(context: Context) -> Context:
        nodes = list(context.nodes)
        added = {
            name: prior.reindex(index=nodes, columns=nodes).fillna(0).astype(np.float64)
            for offered in in_order(registry.hook.phosphobench_priors(context=context))
            for name, prior in offered.items()
        }
        return replace(context, priors={**context.priors, **added})

    splits = tuple(_with_plugin_priors(registry, split) for split in dataset.splits)
    return replace(dataset, contexts=tuple(map(extended, dataset.contexts)), splits=splits)


def scored_boards(registry: Registry, data: Data, settings: Mapping[str, Any], seed: int) -> list[Board]:
    """An empty board for the dataset, or for each of its splits."""
    board = load_board(registry, data, settings, for_scoring=True)
    whole = board.dataset
    parts = [
        replace(
            split,
            name="/".join(filter(None, [whole.name, split.name])),
            notes=whole.notes + split.notes,
            checksums=whole.checksums,
        )
        for split in whole.splits
    ]
    return [
        Board(dataset=dataset, entries=[], seed=seed, parameters=board.parameters)
        for dataset in parts or [whole]
    ]


def settings_of(board: Board) -> str:
    """The parameters that were given to a named dataset."""
    return repr(parse(board.dataset.name)[1]) if board.parameters else ""
