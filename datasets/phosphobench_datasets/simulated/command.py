"""The command `simulate`."""

from typing import Annotated

import typer

from phosphobench.cli import options


def simulate(
    dataset: Annotated[
        str,
        typer.Argument(
            metavar="DATASET", help="A simulator, as in erbb-contexts:seed=3, or an SBML model's TOML."
        ),
    ],
    out: options.Out = None,
    plugin: options.Plugins = None,
) -> None:
    """Write a simulated dataset's data, gold and prior as files."""
    from phosphobench.cli import display
    from phosphobench_datasets.simulated import files

    display.finish(files.simulate(dataset, out=options.folder(out, "simulate"), plugins=plugin or ()))
