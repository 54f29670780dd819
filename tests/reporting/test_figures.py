import itertools
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import phosphobench as pb
from phosphobench import figures
from phosphobench.reporting.charts.scatter import place_labels
from phosphobench.reporting.columns import packed

CONTEXTS = "erbb-contexts:cell_lines=2"


@pytest.fixture(scope="module")
def reopened(simulated):
    return pb.open_run(simulated.folder)


def texts(svg):
    return {
        "".join(node.itertext())
        for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    }


@pytest.mark.parametrize(
    ("name", "options", "label"),
    [
        ("leaderboard", {}, "responsive"),
        ("differences", {}, "responsive"),
        ("rank_intervals", {"scheme": "contexts"}, "contexts"),
        ("robustness", {}, "nodes"),
        ("heatmap", {}, "CL2/HGF"),
        ("roc", {}, "correlation"),
        ("specificity", {}, "correlation"),
        ("run_time", {}, "correlation"),
        ("ensembles", {}, "the best k (chosen by test score)"),
        ("blends", {"prior": "heat"}, "chosen by test score"),
        ("tasks", {"second": "erbb-insilico"}, "erbb-insilico: mean AUROC"),
        ("network", {"context": "cl2/hgf", "method": "correlation", "edges": 300}, "CL2/HGF · correlation"),
        ("context_pca", {}, "CL2"),
        ("descendancy", {}, "mTOR_pS2448"),
        (
            "time_courses",
            {"cell_line": "CL2", "inhibitor": "akti", "node": "S6_pS235"},
            "CL2 · AKTi · S6_pS235",
        ),
        ("wheel", {"stimuli": ["HGF"], "inhibitors": "mTORi", "nodes": ["S6_pS235", "ERK_pT202"]}, "HGF"),
    ],
)
def test_a_figure_of_a_stored_run_saves_as_svg(name, options, label, reopened, tmp_path):
    path = getattr(figures, name)(reopened, CONTEXTS, **options).save(tmp_path / "figure.svg")
    assert label in texts(path.read_text("utf-8"))


def test_a_figure_saves_as_png_and_shows_in_a_notebook(simulated, tmp_path):
    figure = figures.leaderboard(simulated, dataset="erbb-forecast")
    picture = figure.save(tmp_path / "new" / "figure.PNG", scale=2).read_bytes()
    assert picture.startswith(b"\x89PNG")
    assert int.from_bytes(picture[16:20]) == 2 * int(ElementTree.fromstring(figure._repr_svg_()).get("width"))


def test_predictions_are_drawn_as_they_were_made(reopened):
    inhibitor, node = reopened.board("erbb-forecast").dataset.ranked_units[-1].split("/")
    rows = figures.time_courses(reopened, "erbb-forecast", inhibitor=inhibitor, node=node).data()["rows"]
    drawn = rows[rows["series"] == "predicted by svd-regression"].explode(["time", "value"])
    made = reopened.entry("svd-regression", "erbb-forecast").frame("insilico").xs(inhibitor)[node]
    assert drawn.set_index(["stimulus", "time"])["value"].to_dict() == pytest.approx(made.to_dict(), abs=1e-3)


def test_a_methods_parameter_makes_a_curve():
    result = pb.run(
        datasets="erbb-forecast", methods=[f"svd-regression:rank={r}" for r in (10, 2)], debug=True
    )
    figure = figures.grid(result)
    scores = result.leaderboard.set_index("method")["mean_score"]
    assert figure.data()["rows"][["value", "mean_score"]].to_numpy().tolist() == [
        [rank, scores[f"svd-regression:rank={rank}"]] for rank in ("2", "10")
    ]
    assert "chosen by test score" in figure.caption
    assert "svd-regression" in texts(figure.to_svg())


def test_changes_have_their_figures(experiment):
    result = pb.changes(experiment(inhibitors=["Ai", "Bi"]))
    rows = figures.descendancy(result, inhibitor="bi").data()["rows"]
    assert set(rows["inhibitor"]) == {"Bi"}
    assert set(rows.loc[rows["state"] == "down", "node"]) == {"B", "C"}
    shares = figures.change_summary(result).data()["rows"].set_index(["inhibitor", "node"])["share"]
    assert shares["Bi"].to_dict() == {"B": 1, "C": 1, "A": 0, "D": 0, "E": 0}


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda r: figures.roc(r), "name the dataset"),
        (lambda r: figures.roc(r, "erbb-forecast"), "no roc table for erbb-forecast"),
        (lambda r: figures.teams(r, CONTEXTS), "no teams table"),
        (lambda r: figures.grid(r), "no parameter varies"),
        (lambda r: figures.network(r, "erbb-forecast"), "no such network"),
        (lambda r: figures.network(r, CONTEXTS, context="CL2/HFG"), "nearest name is 'CL2/HGF'"),
        (lambda r: figures.network(r, CONTEXTS, edges=0), "at least 1"),
        (lambda r: figures.blends(r, CONTEXTS, prior="hot"), "Choose from: curated, heat"),
        (lambda r: figures.wheel(r, CONTEXTS, stimuli=["EGF", "EFG"]), "unknown stimulus 'EFG'"),
        (lambda r: figures.roc(r, CONTEXTS).save("roc.pdf"), "ends in .svg or .png"),
    ],
)
def test_a_wrong_request_is_explained(draw, message, reopened):
    with pytest.raises(pb.InputError, match=message):
        draw(reopened)


@pytest.mark.parametrize("seed", range(5))
def test_the_labels_of_crowded_points_do_not_overlap(seed):
    rng, size = np.random.default_rng(seed), np.array([440.0, 290.0])
    widths = rng.uniform(30, 120, 10)
    centres = place_labels(size / 2 + rng.normal(0, 10, (10, 2)), widths, size)
    for a, b in itertools.combinations(range(10), 2):
        across, up = np.abs(centres[a] - centres[b])
        assert across >= (widths[a] + widths[b]) / 2 or up >= 13


def test_packing_keeps_four_digits_and_marks_what_json_cannot_hold():
    values = [0.0, -1.23456e-9, 0.987654, 123456.789, 1e300, np.nan, np.inf]
    column = packed(pd.DataFrame({"x": values}))["x"]
    unpacked = [column["levels"][code] if code >= 0 else None for code in column["codes"]]
    assert unpacked == [0, -1.235e-9, 0.9877, 123456.79, 1e300, None, None]
