"""What a method is handed: one context's training data."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self, TypeAlias

import numpy as np
import pandas as pd

from phosphobench.arrays import Bools, Floats
from phosphobench.errors import Unsupported
from phosphobench.model.courses import CONTROL, Condition, Courses
from phosphobench.model.measurements import Measurements, concatenate

ContextBy: TypeAlias = Literal["cell-line,stimulus", "cell-line", "none"]
UNSTIMULATED = "none"


@dataclass(frozen=True, eq=False, kw_only=True)
class Context(Measurements):
    """The samples that share one network, such as a cell line under a stimulus."""

    name: str
    targets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each training inhibitor with its measured targets, which may be none."""
    priors: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """Prior networks by name, parents × children in node order. The first is the dataset's default."""
    aside: Measurements | None = None
    """Later and excluded samples (column `excluded`), kept only to fill gaps and to find peaks."""

    @property
    def cell_line(self) -> str:
        """The cell line, or "" if the context has several."""
        return _the_only({condition.cell_line for condition in self.conditions})

    @property
    def stimulus(self) -> str:
        """The stimulus, or "" if the context has several."""
        return _the_only({condition.stimulus for condition in self.conditions})

    @property
    def prior(self) -> pd.DataFrame | None:
        """The dataset's default prior, if it has any."""
        return next(iter(self.priors.values()), None)

    @property
    def reference_prior(self) -> str | None:
        """The prior that says which edges are known: the curated one, as heat reaches nearly every pair."""
        return "curated" if "curated" in self.priors else next(iter(self.priors), None)

    @property
    def known_edges(self) -> Bools | None:
        return None if self.reference_prior is None else self.prior_matrix(self.reference_prior) > 0

    def prior_matrix(self, name: str) -> Floats:
        """The named prior as an array. Raises `Unsupported` if the dataset lacks it."""
        if name not in self.priors:
            raise Unsupported(
                f"needs the prior {name!r}; the dataset offers {', '.join(self.priors) or 'none'}"
            )
        return np.asarray(self.priors[name], float)

    def inhibited(self, conditions: Sequence[Condition]) -> Bools:
        """Conditions × nodes: whether the condition's inhibitor targets the node."""
        rows = {inhibitor: np.isin(self.nodes, nodes) for inhibitor, nodes in self.targets.items()}
        untouched = np.zeros(len(self.nodes), bool)
        mask = np.array([rows.get(condition.inhibitor, untouched) for condition in conditions], bool)
        return mask.reshape(len(conditions), len(self.nodes))

    def extended_courses(self, *, after: float = -np.inf) -> Courses:
        """The courses together with the samples set aside that are later than `after`."""
        if self.aside is None:
            return self.courses()
        return concatenate([self, self.aside.take(self.aside.samples["time"] > after)]).courses()

    def with_inhibitors(self, inhibitors: Collection[str]) -> Self:
        """The context with no trace of any other regime. Name `CONTROL` to keep it."""
        aside = self.aside and self.aside.take(self.aside.samples["inhibitor"].isin(inhibitors))
        targets = {name: nodes for name, nodes in self.targets.items() if name in inhibitors}
        return replace(self.take(self.samples["inhibitor"].isin(inhibitors)), targets=targets, aside=aside)

    def __repr__(self) -> str:
        return f"<Context {self.name}: {len(self.samples)} samples × {len(self.nodes)} nodes>"


def all_nodes(contexts: Iterable[Context]) -> list[str]:
    """The nodes that any of the contexts has, in the order in which they first come."""
    return list(dict.fromkeys(node for context in contexts for node in context.nodes))


def _the_only(labels: set[str]) -> str:
    return labels.pop() if len(labels) == 1 else ""


def split_contexts(
    data: Measurements,
    targets: Mapping[str, Sequence[str]],
    by: ContextBy = "cell-line,stimulus",
    *,
    sole_name: str = "data",
) -> tuple[Context, ...]:
    """Split samples into contexts, in order of name. A context drops the nodes that it never measures.

    A sample without stimulus at time 0 starts every course of its cell line and inhibitor that has no
    time 0 of its own. A context with no cell line or stimulus to its name is called `sole_name`.
    """
    groups: dict[str, list[tuple[int, str]]] = {}
    for row, stimulus in _rows_with_stimuli(data):
        parts = (data.conditions[row].cell_line, stimulus)[: 0 if by == "none" else by.count(",") + 1]
        groups.setdefault("/".join(filter(None, parts)) or sole_name, []).append((row, stimulus))
    contexts = []
    values = data.measured.to_numpy()
    for name in sorted(groups, key=str.casefold):
        rows, stimuli = map(list, zip(*groups[name], strict=True))
        samples = data.samples.take(rows).reset_index(drop=True)
        samples["stimulus"] = pd.array(stimuli, dtype="str")
        seen = ~np.isnan(values[rows]).all(axis=0)
        nodes = data.measured.columns[seen]
        inhibitors = sorted({data.conditions[row].inhibitor for row in rows} - {CONTROL})
        contexts.append(
            Context(
                name=name,
                samples=samples,
                measured=pd.DataFrame(values[rows][:, seen], columns=nodes),
                scale=data.scale,
                targets={i: tuple(node for node in targets.get(i, ()) if node in nodes) for i in inhibitors},
            )
        )
    return tuple(contexts)


def _rows_with_stimuli(data: Measurements) -> list[tuple[int, str]]:
    labelled = list(zip(data.conditions, data.samples["time"].tolist(), strict=True))
    stimuli: dict[str, set[str]] = {}
    for condition, time in labelled:
        if condition.stimulus or time > 0:
            stimuli.setdefault(condition.cell_line, set()).add(condition.stimulus)
    has_own_start = {condition for condition, time in labelled if condition.stimulus and time == 0}
    blank = UNSTIMULATED if any(condition.stimulus for condition in data.conditions) else ""
    rows = []
    for row, (condition, time) in enumerate(labelled):
        joins = [condition.stimulus]
        if time == 0 and not condition.stimulus:
            offered = sorted(stimuli.get(condition.cell_line, ()))
            joins = [s for s in offered if condition._replace(stimulus=s) not in has_own_start] or joins
        rows += [(row, stimulus or blank) for stimulus in joins]
    return rows


@dataclass(frozen=True, eq=False, kw_only=True)
class Request:
    """What a predictor is asked for in one context."""

    samples: pd.DataFrame
    """One row per sample to predict: cell_line, stimulus, inhibitor, time."""
    targets: Mapping[str, tuple[str, ...]]
    """The targets of each unseen inhibitor."""
