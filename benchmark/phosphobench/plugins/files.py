"""Importing plugins from files, which may import their neighbours."""

import hashlib
import os
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType

_added: list[str] = []
"""The folders that are on `sys.path` only for the sake of a plugin."""


def search_path() -> list[str]:
    """`sys.path` for a new process, which adds the folders of its own plugins."""
    return [os.path.abspath(entry) for entry in sys.path if entry not in _added]  # noqa: PTH100


def is_plugin_folder(folder: Path) -> bool:
    return str(folder) in _added


def forget_files() -> None:
    """Drop the neighbours of earlier plugins, so that a notebook's next run gets its own, as they are now."""
    stale = set()
    for name, module in list(sys.modules.items()):
        spec = None if "." in name else getattr(module, "__spec__", None)
        if spec and not name.startswith("phosphobench_plugin_"):
            places = spec.submodule_search_locations or [spec.origin or ""]
            if any(os.path.dirname(place) in _added for place in places):  # noqa: PTH120
                stale.add(name)
    for name in [name for name in sys.modules if name.partition(".")[0] in stale]:
        del sys.modules[name]
    sys.path[:] = [entry for entry in sys.path if entry not in _added]
    _added.clear()


def import_file(path: Path) -> ModuleType:
    """Run the file as it is on disk now, under a name that shadows nothing."""
    name = "phosphobench_plugin_" + hashlib.sha256(bytes(path)).hexdigest()[:12]
    spec = spec_from_loader(name, SourceFileLoader(name, str(path)))
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    if (folder := str(path.parent)) not in (*search_path(), *_added):
        sys.path.append(folder)
        _added.append(folder)
    sys.path_importer_cache.pop(folder, None)
    # Python would trust bytecode after an edit that keeps a file's size and the second of its last change.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    finally:
        sys.dont_write_bytecode = before
    return module
