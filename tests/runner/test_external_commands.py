"""Methods in other languages, and functions from notebooks."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import phosphobench as pb

PLUGIN = """
    import phosphobench as pb

    def shell(name, text):
        return pb.external(name, ["sh", "-c", text, "sh"])

    awk = pb.external(
        "awk", ["sh", "my script.sh", "$(touch injected); x"], parameters={"lambda": 1.0, "sizes": [1, 2]}
    )
    matrix = shell("matrix", 'cp "$1/prior-curated.csv" "$2"')
    fails = shell("fails", "echo no such package >&2; exit 4")
    silent = shell("silent", "true")
    stranger = shell("stranger", 'printf "source,target,score\\\\nA,Z,1" > "$2"')
    negative = shell("below", 'printf "source,target,score\\\\nA,B,-1" > "$2"')
    absent = pb.external("absent", ["no-such-program"])
"""
SCRIPT = """
    cp -r "$2" "$TRACES/inputs"
    printf %s "$1" > "$TRACES/argument"
    printf %s "${PYTHONPATH-unset}" > "$TRACES/pythonpath"
    awk -F, 'NR == 1 { print "source,target,score"; a = $1; b = $2 } NR == 2 { print b "," a "," $1 * $1 }' \\
        "$2/values.csv" > "$3"
"""
FAULTS = {
    "fails": "sh exited with status 4",
    "silent": "did not write the network",
    "stranger": "line 2: unknown protein 'Z'",
    "below": "negative, such as A → B",
    "absent": "can't run no-such-program",
}


@pytest.fixture(scope="module")
def result(shared_lab):
    shared_lab.patch.delenv("PYTHONPATH", raising=False)
    shared_lab.write("my script.sh", SCRIPT)
    plugin = shared_lab.write("commands.py", PLUGIN)
    methods = ("awk:lambda=2.5,sizes=3,4", "matrix", *FAULTS)
    return shared_lab.run(*methods, plugins=[plugin], datasets="tiny:contexts=1")


def test_a_command_gets_the_documented_files(result, shared_lab):
    context, inputs = result.board().dataset["c0"], shared_lab.folder / "inputs"
    assert pd.read_csv(inputs / "values.csv", dtype=str).map(float).equals(context.values)
    assert pd.read_csv(inputs / "samples.csv").equals(context.samples)
    assert (inputs / "targets.csv").read_text() == "inhibitor,target\nBi,B\n"
    assert pd.read_csv(inputs / "prior-curated.csv", index_col=0).equals(context.prior)
    parameters = json.loads((inputs / "parameters.json").read_text())
    assert 0 <= parameters.pop("seed") < 2**31
    assert parameters == {"lambda": 2.5, "sizes": [3, 4]}


def test_its_edge_list_or_matrix_is_the_network(result):
    context, wanted = result.board().dataset["c0"], np.zeros((4, 4))
    wanted[1, 0] = context.values.iloc[0, 0] ** 2
    np.testing.assert_allclose(result.entry("awk:lambda=2.5,sizes=3,4").outputs["c0"], wanted, rtol=1e-5)
    np.testing.assert_equal(result.entry("matrix").outputs["c0"], context.prior.to_numpy())


def test_no_shell_reads_its_arguments_and_our_python_stays_out_of_its_environment(result, shared_lab):
    assert (shared_lab.folder / "argument").read_text() == "$(touch injected); x"
    assert not (shared_lab.folder / "injected").exists()
    assert shared_lab.traces("pythonpath") == ["unset"]


def test_its_failures_are_explained(result):
    messages = result.failures.set_index("method")["message"]
    assert {name: fault in messages[name] for name, fault in FAULTS.items()} == dict.fromkeys(
        messages.index, True
    )
    assert any(b"no such package" in kept for kept in result.attachments.values())


def test_a_command_line_in_one_string_is_refused():
    with pytest.raises(pb.InputError, match="list of arguments"):
        pb.external("r", "Rscript method.R")


NOTEBOOK = """
import functools, threading
import numpy as np
import phosphobench as pb

data = pb.load("tiny:contexts=1", plugins=[{tiny!r}])

def scaled(context, *, by=1):
    return np.full((4, 4), level * by)

@pb.method(joint=True)
def together(contexts):
    return [scaled(context) for context in contexts]

for level in (1, 2):
    methods = [together, (scaled, {{"by": 10}}), functools.partial(scaled, by=100), lambda c: scaled(c, by=5)]
    result = pb.run(datasets=data, methods=methods, jobs=1)
    print([int(e.outputs["c0"][0, 0]) for e in result.board().entries if e.kind == "method"])

level = threading.Lock()
try:
    pb.run(datasets=data, methods=[scaled])
except pb.InputError as error:
    print(error)
"""


def test_a_notebook_function_runs_with_its_present_state(lab):
    cells = NOTEBOOK.format(tiny=str(lab.arguments()[2]))
    done = subprocess.run([sys.executable, "-"], input=cells, capture_output=True, text=True, cwd=lab.folder)
    first, second, refusal = done.stdout.splitlines() or [done.stderr]
    assert (first, second) == ("[1, 10, 100, 5]", "[2, 20, 200, 10]")
    assert refusal.startswith("scaled can't be sent to a worker")


def test_debug_runs_in_this_process_and_uses_no_cache(lab):
    seen = []

    def watched(context):
        seen.append(context.name)
        return np.eye(4)

    for _ in range(2):
        result = lab.run(watched, "sound", debug=True)
    assert seen == ["c0", "c1"] * 2
    assert lab.cached(result, "sound") == [False, False]


def test_a_breakpoint_stops_under_debug_and_quitting_ends_the_run(lab, cli):
    plugin = lab.method("paused.py", "breakpoint() or 1")
    arguments = lab.arguments("-d", "tiny", "-m", "paused", "--plugin", plugin, "--debug")
    done = cli(*arguments, input="up\np 'at ' + context.name\nquit\n", status=130)
    assert "'at c0'" in done.stdout
