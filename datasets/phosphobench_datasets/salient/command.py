"""`changes`: causal descendancy matrices."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import phosphobench as pb
from phosphobench.commands.load import Data, listed, load_board
from phosphobench.errors import listing
from phosphobench.plugins.registry import Registry
from phosphobench.results import reserve
from phosphobench_datasets.salient.changes import Change, salient_changes

_LAST_MINUTE_OF_THE_STUDY = 240


def changes(
    data: Data,
    *,
    out: str | Path | None = None,
    plugins: str | Path | Sequence[str | Path] = (),
    **settings: Any,
) -> pb.Result:
    """Which proteins each inhibitor changes in each context, by the test of Hill, Nesser et al. 2017.

    `result.changes` has context, inhibitor, node, changed (0 or 1; empty if it can't be tested), direction,
    q, effect_ratio and effect (log2). `settings` are the keys of a dataset TOML, such as `scale`.
    """
    reserve(out, "changes", ["changes"])
    registry = Registry(listed(plugins))
    board = load_board(registry, data, settings, for_scoring=False)
    given = board.dataset
    board.dataset = pb.Dataset(contexts=given.contexts, name=given.name, checksums=given.checksums)
    found = salient_changes(given.contexts)
    if not found:
        raise pb.InputError(
            f"{given.name}: no inhibitor has a time course beside a control's, with the same cell line and "
            "stimulus. If the control has another name than DMSO, none or control, give it with --control."
        )
    untested: dict[str, list[str]] = {}
    for (context, inhibitor), change in found.items():
        if change.obstacle:
            untested.setdefault(change.obstacle, []).append(f"{inhibitor} in {context}")
    remarks = [f"{listing(pairs, 3)} can't be tested: {cause}." for cause, pairs in untested.items()]
    if all(change.obstacle for change in found.values()):
        raise pb.InputError(f"{given.name}: {' '.join(remarks)}")
    if max(context.samples["time"].max() for context in given.contexts) > _LAST_MINUTE_OF_THE_STUDY:
        remarks.append(f"All times are tested. The 2017 study used --until {_LAST_MINUTE_OF_THE_STUDY}.")
    tables = {"changes": _table(given, found)}
    return pb.Result(command="changes", tables=tables, boards=[board], notes=[*given.notes, *remarks]).save(
        out, registry
    )


def _table(dataset: pb.Dataset, found: dict[tuple[str, str], Change]) -> pd.DataFrame:
    keys = [(context, inhibitor, node) for context, inhibitor in found for node in dataset[context].nodes]
    changed, q, ratio, effect = (
        np.concatenate([getattr(change, field) for change in found.values()])
        for field in ("changed", "q", "effect_ratio", "effect")
    )
    return pd.DataFrame(keys, columns=["context", "inhibitor", "node"]).assign(
        changed=pd.array(changed, dtype="Int64"),
        direction=np.where(changed == 1, np.where(effect > 0, "up", "down"), ""),
        q=q,
        effect_ratio=ratio,
        effect=effect,
    )
