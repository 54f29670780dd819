"""Colours, sizes and the pieces of Vega-Lite that charts share.

The colours are Okabe and Ito's and Paul Tol's "muted" set, both made for colour-blind readers.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd

from phosphobench.reporting.figure import Spec

INK, GREY, PALE = "#1c2733", "#8a949e", "#e3e8ed"
BLUE, ORANGE, VERMILLION = "#0072b2", "#e69f00", "#d55e00"
KINDS = {"method": BLUE, "submission": ORANGE, "ensemble": INK, "control": GREY}
SERIES = ("#332288", "#cc6677", "#117733", "#88ccee", "#882255", "#ddcc77", "#44aa99", "#aa4499", "#999933")
SOLID = [1, 0]
_DASHES = ([7, 3], [2, 2], [7, 3, 2, 3])

HALF, FULL = 510, 1060
MOST_ROWS = 30
"""Methods in a chart that gives each a row."""
MOST_LINES = len(SERIES)


def width(wide: bool) -> int:
    return FULL if wide else HALF


def chart(pixels: int, height: int, *layers: Spec, **more: Any) -> Spec:
    """Layers over the table `rows`. The width, `pixels`, includes axes and legends."""
    fit = {"type": "fit-x", "contains": "padding"}
    return {
        "data": {"name": "rows"},
        "width": pixels,
        "height": height,
        "autosize": fit,
        "layer": list(layers),
        **more,
    }


def layer(
    mark: str, look: Spec | None = None, /, *, only: str = "", table: str = "", **encoding: Any
) -> Spec:
    """`only` is a filter expression, and `table` names other data than the chart's."""
    return {
        "mark": {"type": mark, **(look or {})},
        "encoding": encoding,
        **({"transform": [{"filter": only}]} if only else {}),
        **({"data": {"name": table}} if table else {}),
    }


def number(field: str, title: str | None = None, *, axis: Spec | None = None, **scale: Any) -> Spec:
    """A position. Without a title it leaves the axis and scale to another layer."""
    channel: Spec = {"field": field, "type": "quantitative"}
    if title is None:
        return channel
    axis = {"title": title, "grid": True, **(axis or {})}
    if "values" in axis:
        axis["tickCount"] = len(axis["values"])  # else Vega thins them to the theme's count
    return channel | {
        "axis": axis,
        "scale": scale if scale.get("type") == "log" else {"zero": False, **scale},
    }


def category(field: str, order: Sequence[str] | None = None, **axis: Any) -> Spec:
    """A row or column for each name, in `order` or else in the data's."""
    ordering = {"sort": None} if order is None else {"scale": {"domain": list(order)}}
    return {"field": field, "type": "nominal", "axis": {"title": None, **axis}, **ordering}


def keyed(field: str, looks: Mapping[str, Any], **legend: Any) -> Spec:
    """A colour, dash or shape for each name."""
    scale = {"domain": list(looks), "range": list(looks.values())}
    return {"field": field, "type": "nominal", "scale": scale, "legend": {"title": None, **legend}}


def by_kind(rows: pd.DataFrame) -> Spec:
    present = set(rows["kind"])
    return keyed("kind", {kind: colour for kind, colour in KINDS.items() if kind in present}, orient="bottom")


def by_method(kinds: Mapping[str, str], drawn: Collection[str], **legend: Any) -> Spec:
    """Colour and dash for the lines that are `drawn`. Charts with the same `kinds` agree on them."""
    colours, dashes = {}, {}
    methods = sorted(name for name, kind in kinds.items() if kind not in ("control", "ensemble"))
    controls = sorted(name for name, kind in kinds.items() if kind == "control")
    for name in filter(set(drawn).__contains__, kinds):
        colours[name] = SERIES[methods.index(name) % len(SERIES)] if name in methods else KINDS[kinds[name]]
        dashes[name] = _DASHES[controls.index(name) % len(_DASHES)] if name in controls else SOLID
    legend = {
        "symbolType": "stroke",
        "symbolSize": 420,
        "symbolStrokeWidth": 2.5,
        **legend,
    }
    return {"color": keyed("method", colours, **legend), "strokeDash": keyed("method", dashes, **legend)}


def kinds_of(rows: pd.DataFrame) -> dict[str, str]:
    return dict(zip(rows["method"], rows["kind"], strict=True))


def tips(*fields: str) -> list[Spec]:
    """A tooltip. A field may end in a number format, as in `score:.3f`."""
    return [
        {"field": field, "title": field.replace("_", " ")}
        | ({"type": "quantitative", "format": form} if form else {})
        for field, _, form in (each.partition(":") for each in fields)
    ]


def reference(**at: float) -> Spec:
    """A dashed line at a value of x or y."""
    place: Spec = {channel: {"datum": value} for channel, value in at.items()}
    rule = layer("rule", {"color": GREY, "strokeDash": [4, 3]}, **place)
    return rule | {"data": {"values": [{}]}}


def hover_points(**encoding: Any) -> Spec:
    """Invisible points along a line, for its tooltips."""
    return layer("circle", {"size": 120, "opacity": 0}, **encoding)
