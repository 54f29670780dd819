"""What a method's results depend on, besides the data and the seed."""

import inspect
import sys
from collections.abc import Set
from pathlib import Path

from phosphobench.errors import InputError
from phosphobench.plugins.components import Method
from phosphobench.plugins.files import search_path
from phosphobench.plugins.registry import Registry
from phosphobench.plugins.selection import Selection
from phosphobench.runner.invoke import inner_methods
from phosphobench.storage.fingerprint import CORE, Fingerprint, Fingerprinter
from phosphobench.storage.imports import find

_OWN_PLUGIN = "phosphobench_methods.plugin"


def is_importable(module: str) -> bool:
    """Whether a new process gets the same file under that name. A notebook's or a test's it may not."""
    source = getattr(sys.modules.get(module), "__file__", None)
    specs = [] if module == "__main__" else list(find(module, search_path()))
    return bool(source and specs and specs[-1].origin and Path(specs[-1].origin) == Path(source).absolute())


class Identities:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._fingerprinter = Fingerprinter()
        self._known: dict[tuple[object, ...], Fingerprint] = {}

    def of(self, selection: Selection[Method], callers: tuple[str, ...] = ()) -> Fingerprint:
        """The fingerprint of the method's code, its declared files and its inner methods."""
        method = selection.component
        if selection.label in callers:
            raise InputError(f"{method.name} uses itself.")
        files = (*method.files, *(value for value in selection.values.values() if isinstance(value, Path)))
        key = (id(method.function), files)
        if key not in self._known:
            if missing := [file for file in files if not file.exists()]:
                raise InputError(f"{method.name} needs {missing[0]}, which does not exist.")
            self._known[key] = self._of_code(method, files)
        found = self._known[key]
        for inner in inner_methods(self._registry, selection):
            found |= self.of(inner, (*callers, selection.label))
        return found

    def require(self, selection: Selection[Method], wanted: Set[tuple[str, str]]) -> None:
        """Refuse to stand in for a machine that has other code, whose cache would take the result."""
        found = self.of(selection).parts
        if different := {label for label, _ in wanted - found} & {label for label, _ in found - wanted}:
            raise InputError(
                f"the cluster differs from this machine in {', '.join(sorted(different)[:5])}. "
                "Install the same versions on both."
            )

    def _of_code(self, method: Method, files: tuple[Path, ...]) -> Fingerprint:
        function = inspect.unwrap(method.function)
        home = sys.modules.get(getattr(function, "__module__", ""))
        by_name = getattr(home, getattr(function, "__qualname__", ""), None) is method.function
        modules = [home]
        if self._registry.offers(method):
            # The plugin may have built the function, or set up its module. Ours only lists them.
            origin = self._registry.origins[Method, method.name]
            if not (by_name and origin.__name__ == _OWN_PLUGIN):
                modules.append(origin)
        elif not (by_name and is_importable(function.__module__)):
            modules = [None]  # it travels with its state, which no file shows
        sources = [getattr(module, "__file__", None) for module in modules]
        found = self._fingerprinter.of(
            [Path(source) for source in sources if source and not Path(source).is_relative_to(CORE)],
            getattr(modules[-1], "__name__", ""),
            files,
            method.programs,
        )
        found.opaque |= None in sources
        return found
