"""The installed distributions: who owns a module, in which version, and what it requires."""

import functools
import hashlib
import importlib.metadata
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Release:
    version: str
    build: str
    """Tells two builds of one version apart."""
    requires: tuple[str, ...]


def is_installed(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


class Installed:
    """Remembers what it has read, so make a new one for each run."""

    def __init__(self) -> None:
        self.release = functools.cache(_release)

    def owners(self, module: str) -> list[str]:
        """The distributions that install a top-level module."""
        name = canonical(module)
        return [name] if self.release(name) else self._by_module.get(module, [])

    @functools.cached_property
    def _by_module(self) -> dict[str, list[str]]:
        """`importlib.metadata.packages_distributions`, without the second that it spends on path objects."""
        owners: dict[str, list[str]] = {}
        for distribution in importlib.metadata.distributions():
            listing = distribution.read_text("RECORD") or distribution.read_text("top_level.txt") or ""
            name = canonical(_headers(distribution).get("Name", [""])[0])
            for module in {line.partition("/")[0].partition(".")[0] for line in listing.splitlines()}:
                owners.setdefault(module, []).append(name)
        return owners


def _headers(distribution: importlib.metadata.Distribution) -> dict[str, list[str]]:
    """The metadata's one-line fields. `distribution.metadata` is slow over the licences that some hold."""
    text = distribution.read_text("METADATA") or distribution.read_text("PKG-INFO") or ""
    fields: dict[str, list[str]] = {}
    for key, value in re.findall(r"\n(Name|Version|Requires-Dist): *(.*)", "\n" + text.partition("\n\n")[0]):
        fields.setdefault(key, []).append(value)
    return fields


def _release(name: str) -> Release | None:
    distribution = next(iter(importlib.metadata.distributions(name=name)), None)
    if distribution is None:
        return None
    fields = _headers(distribution)
    required = [line for line in fields.get("Requires-Dist", ()) if "extra" not in line.partition(";")[2]]
    return Release(
        version=fields.get("Version", [""])[0],
        build=hashlib.sha256((distribution.read_text("RECORD") or "").encode()).hexdigest(),
        requires=tuple(canonical(re.split(r"[^\w.-]", line)[0]) for line in required),
    )
