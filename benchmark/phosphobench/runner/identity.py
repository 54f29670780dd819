"""What a method's results depend on, besides the data and the seed."""

import inspect
import sys
from pathlib import Path

from phosphobench.errors import InputError
from phosphobench.plugins.components import Method
from phosphobench.plugins.registry import Registry
from phosphobench.plugins.selection import Selection
from phosphobench.runner.invoke import inner_methods
from phosphobench.storage.fingerprint import Fingerprint, Fingerprinter

_OWN_PLUGIN = "phosphobench_methods.plugin"


def is_offered(registry: Registry, method: Method) -> bool:
    """Whether a worker can find the method by its name."""
    return registry.methods.get(method.name) is method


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
        for file in files:
            if not file.exists():
                raise InputError(f"{method.name} needs {file}, which does not exist.")
        key = (method.function, files)
        if key not in self._known:
            self._known[key] = self._of_code(method, files)
        found = self._known[key]
        for inner in inner_methods(self._registry, selection):
            other = self.of(inner, (*callers, selection.label))
            found = Fingerprint(
                found.stamps | other.stamps, found.parts | other.parts, found.opaque or other.opaque
            )
        return found

    def _of_code(self, method: Method, files: tuple[Path, ...]) -> Fingerprint:
        function = inspect.unwrap(method.function)
        home = sys.modules.get(function.__module__)
        by_name = getattr(home, function.__qualname__, None) is method.function
        modules = [home]
        if is_offered(self._registry, method):
            # The plugin may have built the function, or set up its module. Ours only lists them.
            origin = self._registry.origins[Method, method.name]
            if not (by_name and origin.__name__ == _OWN_PLUGIN):
                modules.append(origin)
        elif not by_name or function.__module__ == "__main__":
            modules.append(None)  # it travels with its state, which no file shows
        sources = [getattr(module, "__file__", None) for module in modules]
        found = self._fingerprinter.of(
            [
                Path(source)
                for source in sources
                if source and not Path(source).is_relative_to(Path(__file__).parent)
            ],
            getattr(modules[-1], "__name__", ""),
            files,
        )
        found.opaque |= None in sources
        return found
