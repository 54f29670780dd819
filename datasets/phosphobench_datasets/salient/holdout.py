"""Turning interventional data into a benchmark by holding one inhibitor out."""

from collections.abc import Mapping, Sequence

import numpy as np

from phosphobench.model.context import Context
from phosphobench.model.courses import CONTROL
from phosphobench.model.dataset import Dataset
from phosphobench.model.gold import DescendantGold
from phosphobench_datasets.salient.changes import Change, salient_changes


def hold_out(
    contexts: Sequence[Context], inhibitor: str, changes: Mapping[tuple[str, str], Change] | None = None
) -> Dataset:
    """Make `inhibitor`'s changes the gold, and train on the regimes that share no target or drug with it.

    Contexts in which it can't be tested stay in the training data. `changes` saves testing them again.
    """
    changes = salient_changes(contexts) if changes is None else changes
    targets = {node for context in contexts for node in context.targets.get(inhibitor, ())}
    drugs = set(inhibitor.split("+"))
    related = {
        regime
        for context in contexts
        for regime, nodes in context.targets.items()
        if targets.intersection(nodes) or drugs.intersection(regime.split("+"))
    }
    changed, marks = {}, {}
    for context in contexts:
        change, is_target = changes.get((context.name, inhibitor)), np.isin(context.nodes, list(targets))
        if change is not None and not np.isnan(change.changed[is_target]).all():
            changed[context.name], marks[context.name] = change.changed, is_target
    training = [context.with_inhibitors({CONTROL, *context.targets} - related) for context in contexts]
    return Dataset(
        contexts=tuple(context for context in training if len(context.samples)),
        gold=DescendantGold(changed=changed, targets=marks),
        held_out=tuple(
            context.with_inhibitors(related) for context in contexts if related & set(context.targets)
        ),
    )
