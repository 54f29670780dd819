"""What a source file imports, and where from, found without running it."""

import ast
import functools
import importlib.util
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

_BY_NAME = {"import_module", "__import__"}
_UNSEEN = {"exec", "spec_from_file_location", "SourceFileLoader", "run_path", "run_module"}


@dataclass(frozen=True)
class Imports:
    names: tuple[str, ...]
    """Every dotted name that may be a module."""
    computed: bool
    """Whether it also runs code whose name it computes."""
    extends_path: bool


@functools.cache
def imports_of(source: bytes, package: str) -> Imports:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return Imports((), computed=True, extends_path=False)
    names: list[str] = []
    computed = extends_path = False
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                names += [alias.name for alias in aliases]
            case ast.ImportFrom(module=module, names=aliases, level=level):
                parents = package.split(".")[: package.count(".") + 2 - level] if level else []
                base = ".".join(filter(None, [*parents, module]))
                names += [f"{base}.{alias.name}".strip(".") for alias in aliases]
            case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called), args=arguments):
                match arguments:
                    case [ast.Constant(value=str(name))] if called in _BY_NAME and not name.startswith("."):
                        names.append(name)
                    case _:
                        computed |= called in _BY_NAME or called in _UNSEEN
            case ast.Attribute(value=ast.Name(id="sys"), attr="path"):
                extends_path = True
    return Imports(tuple(dict.fromkeys(names)), computed, extends_path)


def dotted_name(path: Path) -> str:
    parts = [] if path.stem == "__init__" else [path.stem]
    for folder in path.parents:
        if not (folder / "__init__.py").is_file():
            break
        parts.insert(0, folder.name)
    return ".".join(parts)


def find(name: str, search: list[str]) -> Iterator[ModuleSpec]:
    """The packages and the module that importing `name` runs, as far as they exist."""
    top, *rest = name.split(".")
    spec = PathFinder.find_spec(top, search)
    if spec is None or not spec.has_location:  # some editable installs have finders of their own
        others = (finder for finder in sys.meta_path if finder is not PathFinder)
        spec = next(filter(None, (finder.find_spec(top, None) for finder in others)), spec)
    while spec is not None:
        yield spec
        if not rest or spec.submodule_search_locations is None:
            return
        # Searching by the last part alone spares namespace packages their look-up of an imported parent.
        parent, spec = spec.name, PathFinder.find_spec(rest[0], list(spec.submodule_search_locations))
        if spec is not None:
            spec.name = f"{parent}.{rest.pop(0)}"


def drop_stale_bytecode(source: Path) -> None:
    """Python would trust it after an edit that keeps the file's size and the second of its last change."""
    bytecode = Path(importlib.util.cache_from_source(source))
    if bytecode.exists() and bytecode.stat().st_mtime_ns <= source.stat().st_mtime_ns:
        bytecode.unlink(missing_ok=True)
