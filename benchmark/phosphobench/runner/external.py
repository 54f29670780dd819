"""Methods in other languages, run as commands over files. docs/methods.md gives the files."""

import inspect
import json
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from phosphobench.arrays import Floats
from phosphobench.errors import InputError
from phosphobench.formats.networks import read_network
from phosphobench.model.context import Context
from phosphobench.plugins.components import method
from phosphobench.runner.invoke import BadOutput


def external(
    name: str,
    command: Sequence[str | Path],
    *,
    parameters: Mapping[str, Any] | None = None,
    files: Sequence[str | Path] = (),
    **options: Any,
) -> Callable[..., Floats]:
    """A method that runs `command INPUT_FOLDER OUTPUT_FILE`, with no shell, in the plugin's folder.

    Assign it to a name at the top of a plugin. `parameters` gives their defaults. Arguments that are
    files count as declared; `files` declares more. Other options are those of `pb.method`.
    """
    if isinstance(command, str) or not command:
        raise InputError(f"{name}: give the command as a list of arguments, such as ['Rscript', 'method.R'].")
    folder = Path(inspect.stack(0)[1].filename).absolute().parent
    scripts = [folder / argument for argument in command if (folder / argument).is_file()]
    arguments = [str(folder / argument if folder / argument in scripts else argument) for argument in command]
    defaults = dict(parameters or {})

    def run_command(context: Context, *, rng: np.random.Generator, **given: Any) -> Floats:
        with tempfile.TemporaryDirectory(prefix="phosphobench-") as scratch:
            inputs, output = Path(scratch), Path(scratch) / "network.csv"
            _write_inputs(inputs, context, {"seed": int(rng.integers(2**31)), **defaults, **given})
            try:
                status = subprocess.run(
                    [*arguments, str(inputs), str(output)], cwd=folder, check=False
                ).returncode
            except OSError as error:
                raise BadOutput(f"can't run {arguments[0]}: {error.strerror}") from None
            if status != 0:
                raise BadOutput(f"{Path(arguments[0]).name} exited with status {status}")
            if not output.is_file():
                raise BadOutput("the command did not write the network to the file that is its last argument")
            edges = read_network(output)
            if negative := [row for row in edges.rows if row[3] < 0]:
                raise BadOutput(
                    f"{len(negative)} scores are negative, such as {negative[0][1]} → {negative[0][2]}"
                )
            return edges.matrix(context.nodes)

    keyword = inspect.Parameter.KEYWORD_ONLY
    signature = inspect.Signature(
        [
            inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD),
            inspect.Parameter("rng", keyword),
        ]
        + [inspect.Parameter(key, keyword, default=value) for key, value in defaults.items()]
    )
    vars(run_command)["__signature__"] = signature
    run_command.__doc__ = f"Runs {' '.join(map(str, command))}."
    return method(name=name, files=[*scripts, *(folder / file for file in files)], **options)(run_command)


def _write_inputs(folder: Path, context: Context, parameters: Mapping[str, Any]) -> None:
    context.values.to_csv(folder / "values.csv", index=False, na_rep="NA")
    context.samples.to_csv(folder / "samples.csv", index=False)
    pairs = [(inhibitor, node) for inhibitor, nodes in context.targets.items() for node in nodes]
    pd.DataFrame(pairs, columns=["inhibitor", "target"]).to_csv(folder / "targets.csv", index=False)
    for name, prior in context.priors.items():
        prior.to_csv(folder / f"prior-{Path(name).name}.csv")
    (folder / "parameters.json").write_text(json.dumps(parameters, default=str))
