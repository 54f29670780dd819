"""Causal descendancy matrices: which nodes changed under an inhibitor, context by context."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from phosphobench.model.gold import DescendantGold
from phosphobench.reporting.charts.style import (
    BLUE,
    FULL,
    INK,
    ORANGE,
    PALE,
    category,
    chart,
    keyed,
    layer,
    number,
    tips,
)
from phosphobench.reporting.columns import stacked
from phosphobench.reporting.figure import Choice, Figure, Spec
from phosphobench.reporting.view import NothingToDraw, View, cut

_MOST_CONTEXTS, _MOST_NODES, _MOST_INHIBITORS = 48, 70, 12
_STATES = {"down": BLUE, "up": ORANGE, "changed": INK, "unchanged": PALE, "not tested": "white"}


def _nodes(rows: pd.DataFrame) -> tuple[list[str], str]:
    """The nodes that change most often, in that order."""
    counts = rows.groupby("node", sort=False)["changed"].sum().sort_values(ascending=False, kind="stable")
    return counts.index[:_MOST_NODES].tolist(), cut(_MOST_NODES, len(counts), "nodes", "most often changed")


def _matrix(nodes: Sequence[str], row: str, height: int, colour: Spec, tooltip: list[Spec]) -> Spec:
    x = category(
        "node",
        nodes,
        orient="top",
        labelAngle=-55,
        labelAlign="left",
        labelBaseline="middle",
        labelFontSize=11,
        labelLimit=150,
    )
    cells = layer(
        "rect",
        {"stroke": "white", "strokeWidth": 1.5},
        x=x,
        y=category(row, labelFontSize=11),
        color=colour,
        tooltip=tooltip,
    )
    return chart(min(FULL, 260 + 30 * len(nodes)), height, cells)


def changes_of(view: View) -> pd.DataFrame:
    """The table of `changes`, with `changed` as 0, 1 or NaN."""
    if (table := view.result.tables.get("changes")) is None or table.empty:
        raise NothingToDraw("the result has no changes table. `changes` makes one.")
    return table.assign(changed=table["changed"].astype(float))


def _gold(view: View) -> pd.DataFrame:
    dataset = view.dataset
    if not isinstance(dataset.gold, DescendantGold):
        raise NothingToDraw(f"{dataset.name} has no held-out inhibitor, and the result has no changes table.")
    known = dataset.gold.changed
    parts = [
        {"context": c.name, "node": np.array(c.nodes, object), "changed": known[c.name]}
        for c in dataset.contexts
        if c.name in known
    ]
    return stacked(parts).assign(direction="changed")


def descendancy(view: View, inhibitor: str | None = None) -> Figure:
    tested = "changes" in view.result.tables
    rows, left_out = changes_of(view) if tested else _gold(view), ""
    if tested:
        inhibitors = rows["inhibitor"].unique() if inhibitor is None else [inhibitor]
        rows = rows[rows["inhibitor"].isin(inhibitors[:_MOST_INHIBITORS])]
        left_out = cut(_MOST_INHIBITORS, len(inhibitors), "inhibitors")
    contexts, (nodes, fewer_nodes) = rows["context"].unique(), _nodes(rows)
    rows = rows[rows["context"].isin(contexts[:_MOST_CONTEXTS]) & rows["node"].isin(nodes)]
    state = np.select(
        [rows["changed"] == 1, rows["changed"] == 0],
        [rows["direction"].replace("", "changed"), "unchanged"],
        "not tested",
    )
    details = ["inhibitor", "effect", "effect_ratio", "q"] * tested
    rows = rows[["context", "node", *details]].assign(state=state)
    colour = keyed(
        "state",
        {name: colour for name, colour in _STATES.items() if name in state},
        orient="bottom",
        symbolStrokeColor="#c5cdd5",
        symbolStrokeWidth=1,
    )
    tooltip = tips("context", "node", "state", *["effect:.2f", "effect_ratio:.1f", "q:.2~g"] * tested)
    how = (
        "A coloured cell is a salient change against the control."
        if tested
        else "The gold standard: the nodes that changed under the held-out inhibitor."
    )
    return Figure(
        _matrix(nodes, "context", 16 * rows["context"].nunique(), colour, tooltip),
        {"rows": rows},
        title="Causal descendancy matrix",
        caption=how + left_out + fewer_nodes + cut(_MOST_CONTEXTS, len(contexts), "contexts"),
        wide=True,
        choices=[Choice("inhibitor", "Inhibitor")] * tested,
    )


def change_summary(view: View) -> Figure:
    table = changes_of(view)
    (nodes, left_out), inhibitors = _nodes(table), table["inhibitor"].unique()
    table = table[table["node"].isin(nodes) & table["inhibitor"].isin(inhibitors[:_MOST_CONTEXTS])]
    rows = (
        table.groupby(["inhibitor", "node"], sort=False)["changed"]
        .agg(share="mean", changed="sum", tested="count")
        .reset_index()
    )
    colour = number("share") | {
        "scale": {"domain": [0, 1], "range": ["#eef1f5", "#332288"], "interpolate": "lab"},
        "legend": {"title": "share of contexts", "format": ".0%", "orient": "bottom", "gradientLength": 180},
    }
    return Figure(
        _matrix(
            nodes,
            "inhibitor",
            26 * rows["inhibitor"].nunique(),
            colour,
            tips("inhibitor", "node", "changed", "tested"),
        ),
        {"rows": rows},
        title="What each inhibitor changes",
        caption="The darker a cell, the more contexts in which the node changed."
        + left_out
        + cut(_MOST_CONTEXTS, len(inhibitors), "inhibitors"),
        wide=True,
    )
