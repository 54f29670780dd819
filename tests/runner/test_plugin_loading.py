"""Names, parameters, needs and plugins that don't load."""

from pathlib import Path

import numpy as np
import pytest

import phosphobench as pb
from phosphobench.commands.execution import select_method
from phosphobench.plugins.registry import Registry


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "corelation",
            r"unknown method 'corelation'. The nearest name is 'correlation'. Choose from: .*idbn",
        ),
        ("idbn:lamda=1", r"unknown parameter 'lamda'.* Choose from: lambda, eta, max_parents, prior"),
        ("idbn:lambda=much", r"idbn: lambda=much: .*valid number"),
        ("idbn:lambda=nan", r"idbn: lambda=nan"),
        ("idbn:lambda=1,lambda=2", "give each parameter once"),
    ],
)
def test_a_wrong_name_or_value_is_an_error_that_lists_the_choices(text, message):
    with pytest.raises(pb.InputError, match=message):
        Registry().method(text)


def untyped(
    context, early=1, *, count=1, share=0.5, on=False, sizes=(1, 2), file=Path("a"), word="w", other=None
):
    pass


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("count", "3", 3),
        ("count", "2.5", 2.5),
        ("share", "1", 1.0),
        ("on", "true", True),
        ("sizes", "3,4", (3, 4)),
        ("file", "b.csv", Path("b.csv")),
        ("word", "12", "12"),
        ("other", "1e-3", 0.001),
        ("other", "none", None),
        ("other", "e", "e"),
    ],
)
def test_a_parameter_without_annotation_takes_the_type_of_its_default(name, text, value):
    given = select_method(Registry(), (untyped, {name: text})).given[name]
    assert (given, type(given)) == (value, type(value))


def test_an_argument_that_is_not_keyword_only_gets_advice():
    with pytest.raises(pb.InputError, match=r"put `\*,` before it"):
        select_method(Registry(), (untyped, {"early": 2}))


def test_plugins_that_fail_to_load_are_reported_and_the_others_work(lab):
    lab.write("site-packages/decayed.py", "import a_library_that_is_gone")
    lab.write("site-packages/decayed.dist-info/METADATA", "Name: decayed\nVersion: 1")
    lab.write("site-packages/decayed.dist-info/entry_points.txt", "[phosphobench]\nd = decayed")
    lab.patch.syspath_prepend(lab.folder / "site-packages")
    clash = lab.method("second.py", 5, top="@pb.method\ndef correlation(context): pass")
    files = [
        lab.write("syntax.py", "def"),
        lab.write("hook.py", "import phosphobench as pb\n@pb.hookimpl\ndef phosphobench_metods(): pass"),
        lab.method("waiver.py", 1, options="waives={'order': 'why'}"),
        clash,
    ]
    result = lab.run("sound", "second", plugins=files)
    assert (lab.value(result, "sound"), lab.value(result, "second")) == (1, 5)
    causes = result.failures.set_index("method")["message"]
    assert len(causes) == 4
    assert "SyntaxError" in causes["syntax.py"]
    assert "phosphobench_metods" in causes["hook.py"]
    assert "unknown check 'order'. The nearest name is 'node-order'" in causes["waiver.py"]
    assert "the name 'correlation' is taken" in causes["second.py"]
    assert any("decayed failed to load: ModuleNotFoundError" in note for note in result.notes)
    with pytest.raises(pb.InputError, match=r"(?s)unknown method 'decayed'.*a_library_that_is_gone"):
        lab.run("decayed")


def test_unmet_needs_skip_and_an_undeclared_inner_method_fails(lab):
    @pb.method(needs=["replicates"])
    def demanding(context):
        raise AssertionError

    def secretive(context):
        return pb.call("correlation", [context])[context.name]

    skipped, *failed = lab.run(demanding, secretive, debug=True).failures.itertuples()
    assert (skipped.unit, skipped.status, skipped.message) == (
        "all",
        "skipped",
        "needs replicates, and no sample is repeated",
    )
    assert {row.message for row in failed} == {"secretive calls correlation: add uses=['correlation']."}


def test_a_labelled_network_is_put_in_node_order(lab):
    def backwards(context):
        return context.prior.iloc[::-1, ::-1]

    np.testing.assert_equal(lab.run(backwards, debug=True).entry().outputs["c0"], np.eye(4, k=2))
