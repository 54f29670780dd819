"""Finding plugins, and what they offer."""

import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import pluggy

from phosphobench.errors import InputError, resolve
from phosphobench.plugins import hookspecs
from phosphobench.plugins.components import Analysis, Component, DatasetSource, Method, Scorer, component_of
from phosphobench.plugins.files import forget_files, import_file
from phosphobench.plugins.hookspecs import PROJECT, hookimpl
from phosphobench.plugins.selection import Selection, parse, select

C = TypeVar("C", bound=Component)


@dataclass(frozen=True)
class Broken:
    """A plugin that could not be loaded."""

    plugin: str
    cause: str
    traceback: str

    def __str__(self) -> str:
        return f"plugin {self.plugin} failed to load: {self.cause}"


class _Decorated:
    """Implements the hooks for the decorated functions at the top of a module."""

    def __init__(self, module: ModuleType) -> None:
        self._functions = list(vars(module).values())

    def _of(self, *kinds: type[Component]) -> list[Callable[..., Any]]:
        return [function for function in self._functions if isinstance(component_of(function), kinds)]

    @hookimpl
    def phosphobench_methods(self) -> list[Callable[..., Any]]:
        return self._of(Method)

    @hookimpl
    def phosphobench_datasets(self) -> list[Callable[..., Any]]:
        return self._of(DatasetSource)

    @hookimpl
    def phosphobench_scorers(self) -> list[Callable[..., Any]]:
        return self._of(Scorer, Analysis)


class Registry:
    """The installed plugins, and then those in `files`."""

    def __init__(self, files: str | Path | Sequence[str | Path] = ()) -> None:
        files = [files] if isinstance(files, str | Path) else files
        self.files = list(dict.fromkeys(Path(file).resolve() for file in files))
        self.broken: list[Broken] = []
        self.origins: dict[tuple[type[Component], str], ModuleType] = {}
        """The plugin that offers each component, by its class and name."""
        self._modules: dict[str, ModuleType] = {}
        self._manager = pluggy.PluginManager(PROJECT)
        self._manager.add_hookspecs(hookspecs)
        self.hook = self._manager.hook
        # The project's own plugins come first, so that an outsider's can build on their tables.
        for point in sorted(
            entry_points(group=PROJECT), key=lambda p: (getattr(p.dist, "name", "") != PROJECT, p.value)
        ):
            with self._reporting(point.value):
                self._register(point.value, point.load())
        if self.files:
            forget_files()
        for file in self.files:
            if not file.is_file():
                raise InputError(f"{file}: no such plugin file.")
            with self._reporting(str(file)):
                self._register(str(file), import_file(file))

    @contextmanager
    def _reporting(self, plugin: str) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            self.broken.append(Broken(plugin, f"{type(error).__name__}: {error}", traceback.format_exc()))

    def _register(self, name: str, module: ModuleType) -> None:
        self._manager.register(module, name)
        try:
            self._manager.check_pending()
        except pluggy.PluginValidationError:
            self._manager.unregister(module)
            raise
        self._manager.register(_Decorated(module), name + "#decorated")
        self._modules[name] = module

    def _collect(self, hook: pluggy.HookCaller, kind: type[C]) -> dict[str, C]:
        """Ask each plugin in turn, so that one that fails costs only its own components."""
        found: dict[str, C] = {}
        for implementation in hook.get_hookimpls():
            plugin = implementation.plugin_name.removesuffix("#decorated")
            with self._reporting(plugin):
                offered: Any = implementation.function()
                for function in offered or ():
                    component = component_of(function)
                    if component is None:
                        raise TypeError(
                            f"{hook.name} returned {function!r}, which has no phosphobench decorator"
                        )
                    if not isinstance(component, kind):
                        continue
                    if found.setdefault(component.name, component) is not component:
                        self.broken.append(Broken(plugin, f"the name {component.name!r} is taken", ""))
                    self.origins.setdefault((kind, component.name), self._modules[plugin])
        return found

    @cached_property
    def methods(self) -> dict[str, Method]:
        return self._collect(self.hook.phosphobench_methods, Method)

    @cached_property
    def datasets(self) -> dict[str, DatasetSource]:
        return self._collect(self.hook.phosphobench_datasets, DatasetSource)

    @cached_property
    def scorers(self) -> dict[str, Scorer]:
        return self._collect(self.hook.phosphobench_scorers, Scorer)

    @cached_property
    def analyses(self) -> dict[str, Analysis]:
        return self._collect(self.hook.phosphobench_scorers, Analysis)

    @property
    def installed_folders(self) -> list[Path]:
        """The top-level package, or lone module, of each installed plugin."""
        installed = (name for name in self._modules if Path(name) not in self.files)
        tops = [import_module(re.split("[.:]", name)[0]) for name in installed]
        return [Path(place) for top in tops for place in getattr(top, "__path__", [top.__file__])]

    def offers(self, method: Method) -> bool:
        return self.methods.get(method.name) is method

    def from_file(self, component: Component) -> bool:
        origin = self.origins.get((type(component), component.name))
        return any(origin is self._modules.get(str(file), False) for file in self.files)

    def method(self, text: str, settings: Mapping[str, Any] | None = None) -> Selection[Method]:
        """The method that `name:parameter=value` means."""
        return self._select("method", self.methods, text, settings)

    def dataset(self, text: str, settings: Mapping[str, Any] | None = None) -> Selection[DatasetSource]:
        return self._select("dataset", self.datasets, text, settings)

    def _select(
        self, kind: str, known: Mapping[str, C], text: str, settings: Mapping[str, Any] | None
    ) -> Selection[C]:
        name, given = parse(text)
        try:
            name = resolve(kind, name if name in known else name.replace("_", "-"), known)
        except InputError as error:
            raise InputError("\n".join([str(error), *map(str, self.broken)])) from None
        return select(known[name], {**given, **(settings or {})})


def in_order(results: Iterable[Any]) -> list[Any]:
    """A hook's results in the order of registration; pluggy calls the latest plugin first."""
    return list(results)[::-1]
