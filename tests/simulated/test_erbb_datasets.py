import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import phosphobench as pb
from phosphobench.model.measurements import concatenate
from phosphobench.storage import codec


@pytest.fixture(scope="module")
def contexts():
    return pb.load("erbb-contexts")


@pytest.mark.parametrize("name", ["erbb-contexts:cell_lines=1", "erbb-insilico", "erbb-forecast:inhibited=2"])
def test_a_seed_fixes_the_data_and_another_changes_the_cells(name, tmp_path, monkeypatch):
    digests = []
    for cache in ("one", "two", "two"):
        monkeypatch.setenv("PHOSPHOBENCH_CACHE", str(tmp_path / cache))
        digests.append(codec.digest(dataset := pb.load(name)))
    assert len(set(digests)) == 1
    assert codec.digest(pb.load(name, seed=1).structure) != codec.digest(dataset.structure)


def test_more_cell_lines_leave_the_first_as_they_were(contexts):
    assert pb.load("erbb-contexts:cell_lines=1")["CL1/EGF"].measured.equals(contexts["CL1/EGF"].measured)


def test_the_design_mirrors_the_experimental_task(contexts):
    assert len(contexts.contexts) == len(contexts.ranked_units) == 32
    egf, serum = contexts["CL2/EGF"], contexts["CL2/Serum"]
    assert egf.courses().times.tolist() == [0, 5, 15, 30, 60, 120, 240]
    assert egf.targets == {
        "AKTi": ("AKT_pS473", "AKT_pT308"),
        "AKTi+MEKi": ("AKT_pS473", "AKT_pT308", "MEK1_pS217"),
        "FGFRi": (),
    }
    assert set(concatenate(contexts.contexts).samples["inhibitor"]) == {pb.CONTROL, *egf.targets}
    assert set(concatenate(contexts.held_out).samples["inhibitor"]) == {"mTORi"}
    np.testing.assert_array_equal(*(c.measured[c.samples["time"] == 0] for c in (egf, serum)))
    assert list(egf.priors) == ["curated", "heat"]


def test_descendants_differ_between_cell_lines_and_the_salient_ones_are_mostly_true(contexts):
    structural = pb.load("erbb-contexts:gold=structural").gold.changed
    for name, network in contexts.structure.items():
        graph, target = nx.DiGraph(network), contexts[name].nodes.index("mTOR_pS2448")
        reached = {n for child in graph[target] for n in {child} | nx.descendants(graph, child)}
        assert set(np.flatnonzero(structural[name])) == reached
    for gold in (structural, contexts.gold.changed):
        assert len({tuple(gold[f"CL{line}/EGF"]) for line in range(1, 5)}) == 4
        assert all(0 < changed.mean() < 0.9 for changed in gold.values())
    salient, truth = (
        np.concatenate([gold[name] for name in structural]) for gold in (contexts.gold.changed, structural)
    )
    assert truth[salient == 1].mean() >= 0.95


def test_prior_quality_is_the_share_of_textbook_edges_that_stay():
    textbook, half, none = (
        pb.load("erbb-contexts", prior_quality=quality).contexts[0].prior.to_numpy()
        for quality in (1, 0.5, 0)
    )
    assert textbook.sum() == half.sum() == none.sum()
    assert (half * textbook).sum() == pytest.approx(textbook.sum() / 2, abs=0.5)
    assert not (none * textbook).any()
    assert not none.diagonal().any()


def test_the_in_silico_readout_is_the_challenges():
    noisy, clean = (pb.load(name)["insilico"] for name in ("erbb-insilico", "erbb-insilico:noise=0"))
    assert noisy.courses().replicates.shape == (20, 11, 3, 20)
    assert noisy.prior is None
    assert np.log(noisy.measured / clean.measured).to_numpy().std() == pytest.approx(0.086, rel=0.03)
    assert (~clean.varying).sum() == 3
    assert (clean.measured.loc[:, ~clean.varying] == 467).all(axis=None)
    peaks = clean.with_inhibitors([pb.CONTROL]).measured.max()[clean.varying] / 467
    assert peaks.between(1.5, 6.6).all()


def test_inhibitors_act_on_their_targets_and_only_downstream():
    dataset = pb.load("erbb-insilico:noise=0")
    context, graph = dataset["insilico"], nx.DiGraph(dataset.structure["insilico"])
    courses = context.courses()
    for treated, control in courses.contrasts():
        target = context.nodes.index(*context.targets[courses.conditions[treated].inhibitor])
        change = courses.mean[treated] - courses.mean[control]
        assert (change[:, target] < 0).all()
        assert set(np.flatnonzero(np.abs(change).max(axis=0) > 1e-5)) <= {target} | nx.descendants(
            graph, target
        )


@pytest.mark.parametrize("name", ["erbb-contexts", "erbb-insilico"])
def test_correlation_beats_chance_and_is_not_perfect(name):
    dataset = pb.load(name)
    scores = [
        roc_auc_score(
            labels, dataset.gold.items(unit, dataset[unit].values.corr().abs().replace(1, 0).to_numpy())
        )
        for unit, labels in dataset.labels.items()
    ]
    assert 0.6 < np.mean(scores) < 0.95


def test_the_forecast_asks_for_every_node_and_scores_the_real_ones():
    dataset = pb.load("erbb-forecast")
    context, request = dataset["insilico"], dataset.requests["insilico"]
    assert context.measured.equals(pb.load("erbb-insilico")["insilico"].measured)
    assert request.targets == {node: (node,) for node in context.nodes}
    assert len(dataset.ranked_units) == 17 * 16
    inhibited, node = dataset.ranked_units[0].split("/")
    test = dataset.held_out[0]
    means = test.values[node].groupby([test.samples[key] for key in ("inhibitor", "stimulus", "time")]).mean()
    ((_, rows, column),) = dataset.cells[f"{inhibited}/{node}"]
    expected = [means[inhibited, s.stimulus, s.time] for s in request.samples.take(rows).itertuples()]
    assert len(expected) == 8 * 11
    np.testing.assert_allclose(dataset.gold.values["insilico"][rows, column], expected)


def test_a_large_network_is_sparse_and_its_nodes_respond():
    dataset = pb.load("erbb-insilico:nodes=400,noise=0,replicates=1,times=0,10,60")
    context = dataset["insilico"]
    assert context.courses().mean.shape == (20, 3, 400)
    assert 400 < dataset.structure["insilico"].sum() < 4 * 400
    assert (context.values.std() > 0.05).mean() > 0.7


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("erbb-insilico:noise=-1", "greater than or equal to 0"),
        ("erbb-insilico:times=5", "rise from 0"),
        ("erbb-insilico:times=0,10,5", "rise from 0"),
        ("erbb-insilico:strength=1.5", "less than or equal to 1"),
        ("erbb-contexts:nodes=2000,cell_lines=1000", "past the limit"),
    ],
)
def test_parameters_out_of_range_are_refused(text, cause):
    with pytest.raises(pb.InputError, match=cause):
        pb.load(text)
