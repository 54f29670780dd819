"""A user's dataset, as a TOML file or the command line describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from phosphobench.model.dataset import Dataset


@dataclass(frozen=True, kw_only=True)
class Description:
    name: str
    settings: Mapping[str, Any]
    """The TOML's keys, overridden by the command's options."""
    folder: Path = Path()
    """What paths in `settings` are relative to."""
    place: str = ""
    """The TOML's path, for messages."""
    frames: list[pd.DataFrame] = field(default_factory=list)
    """Data given from Python in place of files."""
    dataset: Dataset | None = None
    """A dataset in place of files, to which `settings` add a prior or targets."""
    for_scoring: bool | None = None
    """Whether a gold is required, or only the data are wanted. None asks for a gold if there can be one."""
