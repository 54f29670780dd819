"""A digest of all the code that a module can run, found by reading its imports without running them.

Local and editable modules, and the module's own package, count by their source, at any depth. Other
installed packages count by version, with all that they require.
"""

import ast
import functools
import hashlib
import importlib.metadata
import importlib.util
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from packaging.requirements import Requirement

_CORE = Path(__file__).parent.parent
_CORE_SEEN_BY_METHODS = ("*.py", "formats/*.py", "model/*.py", "numerics/*.py", "plugins/*.py", "runner/*.py")
_CORE_LIBRARIES = ("numpy", "pandas", "scipy")
_DYNAMIC_IMPORTS = {"import_module", "__import__", "spec_from_file_location", "run_path", "run_module"}


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ctime_ns, status.st_size


@dataclass
class Fingerprint:
    stamps: dict[Path, tuple[int, int] | None] = field(default_factory=dict)
    """The files that count by content, as they were when read."""
    parts: set[str] = field(default_factory=set)
    opaque: bool = False
    """Whether the code imports something that can't be known without running it."""

    @property
    def digest(self) -> str | None:
        return None if self.opaque else hashlib.sha256("\n".join(sorted(self.parts)).encode()).hexdigest()

    def is_current(self) -> bool:
        return all(_stamp(path) == stamp for path, stamp in self.stamps.items())

    def add_file(self, path: Path, label: str) -> bytes:
        self.stamps[path] = _stamp(path)
        content = path.read_bytes() if path.is_file() else b""
        self.parts.add(f"{label} {hashlib.sha256(content).hexdigest()}")
        return content


class Fingerprinter:
    """Remembers installed versions, so make a new one for each run."""

    def __init__(self) -> None:
        importlib.invalidate_caches()
        self._distributions: dict[str, tuple[str, list[str]]] = {}

    def of(self, sources: Iterable[Path], module: str = "", files: Iterable[Path] = ()) -> Fingerprint:
        """Cover `sources`, which are the module `module` or plain scripts, and the content of `files`."""
        found = Fingerprint(parts={sys.version})
        for pattern in _CORE_SEEN_BY_METHODS:
            for path in _CORE.glob(pattern):
                found.add_file(path, str(path.relative_to(_CORE)))
        for library in _CORE_LIBRARIES:
            self._add_distribution(library, found)
        for declared in files:
            for path in sorted(declared.rglob("*")) if declared.is_dir() else [declared]:
                if "__pycache__" not in path.parts:
                    found.add_file(path, str(path.relative_to(declared.parent)))
        for path in sources:
            self._add_source(path, _dotted_name(path), module.partition(".")[0], found)
        return found

    def _add_source(self, path: Path, name: str, home: str, found: Fingerprint) -> None:
        if path in found.stamps and f"imports of {name}" in found.parts:
            return
        found.parts.add(f"imports of {name}")
        found.opaque |= not path.is_file()
        content = found.add_file(path, name)
        if path.suffix != ".py":
            return
        package = name if path.name == "__init__.py" else name.rpartition(".")[0]
        for imported in _imports(content, package):
            if imported is None:
                found.opaque = True
            else:
                self._add_import(imported, path.parent, home, found)

    def _add_import(self, name: str, beside: Path, home: str, found: Fingerprint) -> None:
        top = name.partition(".")[0]
        if top == _CORE.name or top in sys.stdlib_module_names:
            return
        specs = list(_specs(name, beside))
        if not specs:
            # Missing now. If the code extends sys.path itself, the module is out of sight.
            found.opaque |= any(b"sys.path" in path.read_bytes() for path in found.stamps if _is_script(path))
            return
        place = specs[0].origin or next(iter(specs[0].submodule_search_locations or [""]))
        installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(place).parts)
        if top != home and installed and (owners := _owners(top)):
            for owner in owners:
                self._add_distribution(owner, found)
            return
        for spec in specs:
            if spec.has_location and spec.origin:
                self._add_source(Path(spec.origin), spec.name, home, found)

    def _add_distribution(self, name: str, found: Fingerprint) -> None:
        if name not in self._distributions:
            self._distributions[name] = _describe(name)
        version, required = self._distributions[name]
        if version not in found.parts:
            found.parts.add(version)
            for other in required:
                self._add_distribution(other, found)


def _is_script(path: Path) -> bool:
    return path.suffix == ".py" and not path.is_relative_to(_CORE) and path.is_file()


def _dotted_name(path: Path) -> str:
    parts = [] if path.stem == "__init__" else [path.stem]
    for folder in path.parents:
        if not (folder / "__init__.py").is_file():
            break
        parts.insert(0, folder.name)
    return ".".join(parts)


@functools.cache
def _imports(source: bytes, package: str) -> tuple[str | None, ...]:
    """Every name that the source may import; None for one that it computes."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return (None,)
    names: list[str | None] = []
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                names += [alias.name for alias in aliases]
            case ast.ImportFrom(module=module, names=aliases, level=level):
                parents = package.split(".")[: package.count(".") + 2 - level] if level else []
                base = ".".join(filter(None, [*parents, module]))
                names += [f"{base}.{alias.name}".strip(".") for alias in aliases]
            case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called)) if (
                called in _DYNAMIC_IMPORTS
            ):
                match node.args:
                    case [ast.Constant(value=str(name))] if "import" in called and not name.startswith("."):
                        names.append(name)
                    case _:
                        names.append(None)
    return tuple(dict.fromkeys(names))


def _specs(name: str, beside: Path) -> Iterator[ModuleSpec]:
    """The packages and the module that importing `name` runs, as far as they exist."""
    top, *rest = name.split(".")
    # Folders of earlier plugins stay on sys.path, but a worker sees this one's neighbours first.
    search = sys.path if (beside / "__init__.py").is_file() else [str(beside), *sys.path]
    spec = PathFinder.find_spec(top, search)
    if spec is None and top != "__main__":
        spec = (
            getattr(sys.modules[top], "__spec__", None)
            if top in sys.modules
            else importlib.util.find_spec(top)
        )
    while spec is not None:
        yield spec
        if not rest or spec.submodule_search_locations is None:
            return
        # Searching by the last part alone spares namespace packages their look-up of an imported parent.
        parent, spec = spec.name, PathFinder.find_spec(rest[0], list(spec.submodule_search_locations))
        if spec is not None:
            locations = spec.submodule_search_locations
            spec.submodule_search_locations = None if locations is None else list(locations)
            spec.name = f"{parent}.{rest.pop(0)}"


def _owners(top: str) -> list[str]:
    """The distributions that install a top-level module."""
    if next(iter(importlib.metadata.distributions(name=top)), None):
        return [top]
    return list(_all_owners(tuple((entry, _stamp(Path(entry))) for entry in sys.path)).get(top, ()))


@functools.lru_cache(maxsize=1)
def _all_owners(state_of_path: object) -> dict[str, list[str]]:
    """`importlib.metadata.packages_distributions`, without the second that it spends on path objects."""
    owners: dict[str, list[str]] = {}
    for distribution in importlib.metadata.distributions():
        lines = (
            distribution.read_text("RECORD") or distribution.read_text("top_level.txt") or ""
        ).splitlines()
        name = distribution.name
        for top in {line.partition("/")[0].partition(".")[0] for line in lines}:
            owners.setdefault(top, []).append(name)
    return owners


def _describe(name: str) -> tuple[str, list[str]]:
    """A line that changes with the installed version, and the names of what the distribution requires."""
    distribution = next(iter(importlib.metadata.distributions(name=name)), None)
    if distribution is None:
        return f"{name} absent", []
    metadata = distribution.metadata
    # RECORD tells two builds of one version apart.
    record = hashlib.sha256((distribution.read_text("RECORD") or "").encode()).hexdigest()
    lines = [
        line for line in metadata.get_all("Requires-Dist") or () if "extra" not in line.partition(";")[2]
    ]
    return f"{name} {metadata['Version']} {record}", [Requirement(line).name for line in lines]
