from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import phosphobench as pb
from phosphobench_datasets.simulated.erbb import contexts, insilico
from phosphobench_datasets.simulated.erbb.cells import pathway, read_table
from phosphobench_datasets.simulated.erbb.kinetics import PRETREATMENT_MINUTES, Model, Reaction, Species


def common(nodes=33, seed=0):
    return pathway(read_table(), list(contexts.ANTIBODIES.values()), nodes, seed)


def clamping_test(model, measured, stimuli):
    """Stimulus × parent × child: whether raising the parent moves the child, with the measured clamped."""
    rows = [model.index[species] for species in measured]
    width = len(rows) + 1  # the last experiment of each stimulus is the unperturbed one
    x = np.tile(model.rest()[:, None], (1, width))
    x[rows, range(len(rows))] += 0.3
    x = np.tile(x, len(stimuli))
    doses = np.repeat(
        [[each.get(ligand, 0.0) for each in stimuli] for ligand in model.ligands], width, axis=1
    )
    for _ in range(150):  # Euler's steps treat every experiment alike, so that no effect means exactly 0
        step = 0.1 * model.slope(x, doses)
        step[rows] = 0
        x += step
    push = model.slope(x, doses)[rows].T.reshape(len(stimuli), width, len(rows))
    return (np.abs(push[:, :-1] - push[:, -1:]) > 1e-13) & np.not_equal.outer(measured, measured)


@pytest.mark.parametrize(("nodes", "seed"), [(33, 0), (12, 1), (60, 2)])
def test_the_derived_network_is_what_clamping_finds_in_every_cell_line(nodes, seed):
    dataset, cells = pb.load("erbb-contexts", nodes=nodes, seed=seed), common(nodes, seed)
    for line in ("CL1", "CL2", "CL3", "CL4"):
        found = clamping_test(cells.cell_line(line), cells.measured, list(contexts.STIMULI.values()))
        derived = [dataset.structure[f"{line}/{stimulus}"] for stimulus in contexts.STIMULI]
        np.testing.assert_array_equal(derived, found)


def test_the_in_silico_gold_is_what_clamping_finds():
    experiment = insilico.Experiment(read_table(), 0, 0.0, 1, (0, 1), 20, 0.9, "formation")
    (found,) = clamping_test(experiment.model, list(experiment.reads.values()), [{"EGF": 1, "HRG": 1}])
    real = [experiment.nodes.index(node) for node in experiment.reads]
    expected = np.zeros((20, 20))
    expected[np.ix_(real, real)] = found
    np.fill_diagonal(expected, np.nan)
    np.testing.assert_array_equal(pb.load("erbb-insilico").gold.edges["insilico"], expected)


@pytest.mark.parametrize("mode", ["activity", "formation"])
def test_courses_agree_with_the_equations_written_out_and_another_solver(mode):
    model, times = common().cell_line("CL1"), [0, 5, 30]

    def slope(_, x, doses):
        level = dict(zip(model.species, x, strict=True))
        activity = level | doses | ({"MEK": 0.2 * level["MEK"]} if mode == "activity" else {})
        on, off = {name: s.basal for name, s in model.species.items()}, dict.fromkeys(model.species, 1.0)
        for r in model.reactions:
            (on if r.activates else off)[r.target] += r.gain * np.prod(
                [activity.get(s, 0) for s in r.sources]
            )
        on["MEK"] *= 0.2 if mode == "formation" else 1
        return [s.speed * (on[n] * (1 - level[n]) - off[n] * level[n]) for n, s in model.species.items()]

    options = {"method": "LSODA", "rtol": 1e-7, "atol": 1e-9}
    treated = solve_ivp(slope, (0, PRETREATMENT_MINUTES), model.rest(), args=({},), **options).y[:, -1]
    expected = solve_ivp(slope, (0, 30), treated, t_eval=times, args=({"EGF": 0.5},), **options).y.T
    found = model.courses([[], ["MEK"]], [{}, {"EGF": 0.5}], times, 0.8, mode)
    np.testing.assert_allclose(found[1, 1], expected, atol=5e-5)
    np.testing.assert_allclose(found[0, 0], np.tile(model.rest(), (3, 1)), atol=5e-5)


def test_a_kinase_inhibitor_raises_its_targets_reading_and_a_formation_inhibitor_lowers_it():
    model = common().cell_line("CL1")
    for mode, sign in (("activity", 1), ("formation", -1)):
        control, treated = model.courses([[], contexts.REGIMES["AKTi"]], [{"IGF1": 1}], [0, 60], 0.9, mode)[
            :, 0
        ]
        change = treated - control
        assert (sign * change[:, model.index["AKT_T308"]] > 0).all()
        assert (change[:, model.index["PRAS40"]] < 0).all()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_model_that_blows_up_is_an_error():
    runaway = Reaction(("L", "X"), "Y", True, 1.0), Reaction(("Y", "Y"), "Y", True, -1e-9)
    model = Model("toy", ("L",), {"X": Species(1, 0.1), "Y": Species(1, 0.1)}, runaway)
    with pytest.raises(pb.InputError, match="toy: the simulation did not converge"):
        model.courses([[]], [{"L": -1e3}], [0, 100], 0.9, "activity")
    with pytest.raises(pb.InputError, match="does not come to rest"):
        replace(model, species={"X": Species(1, np.nan), "Y": Species(1, 0.1)}).rest()
