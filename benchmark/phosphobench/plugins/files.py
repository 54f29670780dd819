"""Importing a plugin from a file."""

import hashlib
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType


def import_file(path: Path) -> ModuleType:
    """Run the file as it is on disk now, under a name that shadows nothing. It may import its neighbours."""
    name = "phosphobench_plugin_" + hashlib.sha256(bytes(path)).hexdigest()[:12]
    spec = spec_from_loader(name, SourceFileLoader(name, str(path)))
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    # Python would trust bytecode after an edit that keeps a file's size and the second of its last change.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    finally:
        sys.dont_write_bytecode = before
    return module
