"""Numba with the project's settings. Import a module that uses it only where it is needed."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """Compile on first use and cache on disk. Arguments must hold no NaN; sums keep their order."""
    options = {"cache": True, "nogil": True, "error_model": "numpy", "fastmath": {"contract", "nnan", "nsz"}}
    return cast(F, numba.njit(**options)(function))
