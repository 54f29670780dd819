"""What combining networks gains."""

import numpy as np

from phosphobench.reporting.charts.style import (
    BLUE,
    HALF,
    MOST_LINES,
    ORANGE,
    by_method,
    chart,
    hover_points,
    keyed,
    kinds_of,
    layer,
    number,
    tips,
    width,
)
from phosphobench.reporting.figure import Choice, Figure, Spec
from phosphobench.reporting.view import View

_BEST, _RANDOM = "the best k (chosen by test score)", "k at random"
_CHOSEN = "chosen by test score"


def ensembles(view: View) -> Figure:
    rows = view.table("ensembles")[["members", "k", "auroc", "added", "low", "high"]]
    rows = rows.assign(
        members=np.where(rows["members"] == "best", _BEST, _RANDOM), added=rows["added"].fillna("–")
    )
    most = int(rows["k"].max())
    ticks = {"values": list(range(1, most + 1, -(-most // 15))), "format": "d"}
    shared: Spec = {
        "x": number("k", "methods in the ensemble, k", axis=ticks, nice=False, padding=12),
        "color": keyed("members", {_BEST: ORANGE, _RANDOM: BLUE}, orient="bottom"),
    }
    y = number("auroc", "mean AUROC")
    spec = chart(
        HALF,
        300,
        layer(
            "area",
            {"opacity": 0.13},
            only="isValid(datum.low)",
            y=number("low"),
            y2={"field": "high"},
            **shared,
        ),
        layer("line", y=y, **shared),
        layer(
            "circle",
            {"size": 60, "opacity": 1},
            y=y,
            tooltip=tips("members", "k", "auroc:.3f", "added"),
            **shared,
        ),
    )
    return Figure(
        spec,
        {"rows": rows},
        title="Ensembles of k methods",
        caption=f"The band holds 95% of the random picks. The best k are {_CHOSEN}, and so optimistic.",
    )


def blends(view: View) -> Figure:
    ranked, left_out = view.best(MOST_LINES)
    rows, kinds = view.table("blends").drop(columns="dataset"), kinds_of(ranked)
    kinds |= dict.fromkeys(sorted(set(rows["method"]) - set(view.standings["method"])), "control")
    rows = rows[rows["method"].isin(kinds)]
    at: Spec = {
        "x": number("prior_weight", "weight of the prior", domain=[0, 1]),
        "y": number("auroc", "mean AUROC"),
    }
    lines = by_method(kinds, rows["method"].unique())
    best = layer(
        "point",
        {"size": 70, "opacity": 1},
        only="datum.chosen_by_test_score",
        color=lines["color"],
        shape={
            "datum": _CHOSEN,
            "scale": {"range": ["circle"]},
            "legend": {"title": None, "symbolFillColor": "white"},
        },
        **at,
    )
    spec = chart(
        width(view.wide),
        290,
        layer("line", **at, **lines),
        best,
        hover_points(**at, tooltip=tips("method", "prior_weight", "auroc:.3f")),
    )
    return Figure(
        spec,
        {"rows": rows},
        title="Blends with a prior",
        wide=view.wide,
        caption="From the method alone (left) to the prior alone (right); each ring is a best weight, "
        f"{_CHOSEN}.{left_out}",
        choices=[Choice("prior", "Prior")],
    )
