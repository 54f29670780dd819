"""The core's commands."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

import phosphobench as pb
from phosphobench.cli import options

RunFolder = Annotated[Path, typer.Argument(metavar="RUN_DIR", help="The folder of an earlier command.")]


def run(
    suite: Annotated[
        Path | None, typer.Argument(metavar="[SUITE.toml]", help="Datasets, methods and grids of parameters.")
    ] = None,
    datasets: Annotated[
        list[str] | None, typer.Option("-d", "--dataset", help="NAME[:KEY=VALUE,...] or a dataset TOML.")
    ] = None,
    methods: Annotated[list[str] | None, typer.Option("-m", "--method", help="NAME[:KEY=VALUE,...]")] = None,
    out: options.Out = None,
    plugins: options.Plugins = None,
    submissions: Annotated[
        list[Path] | None, typer.Option("--submission", metavar="FILE", help="Rank this submission too.")
    ] = None,
    contexts: Annotated[
        list[str] | None, typer.Option("--context", metavar="NAME", help="Only this context or cell line.")
    ] = None,
    jobs: options.Jobs = None,
    timeout: options.Timeout = None,
    seed: options.Seed = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the jobs on this Dask cluster.")
    ] = None,
    force: options.Force = False,
    debug: options.Debug = False,
) -> None:
    """Run methods on datasets and rank them."""
    from phosphobench.cli import display

    result = pb.run(
        suite,
        datasets=datasets or (),
        methods=methods or (),
        out=options.folder(out, "run"),
        plugins=plugins or (),
        submissions=submissions or (),
        contexts=contexts or (),
        jobs=jobs,
        timeout=timeout,
        seed=seed,
        scheduler=scheduler,
        force=force,
        debug=debug,
        progress=True,
    )
    display.leaderboards(result)
    display.finish(result)


def score(
    submissions: Annotated[
        list[Path],
        typer.Argument(
            metavar="SUBMISSION...", help="A challenge zip or folder, an edges.csv, or a run's folder."
        ),
    ],
    dataset: Annotated[
        str | None, typer.Option("-d", "--dataset", help="The dataset that they are for.")
    ] = None,
    ranked: Annotated[
        bool, typer.Option("--ranked", help="Score the edges of SIF files by their order.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option("-o", "--out", metavar="DIR", help="Save the tables and a report.")
    ] = None,
    plugins: options.Plugins = None,
    seed: options.Seed = None,
) -> None:
    """Score submissions, or a stored run again."""
    from phosphobench.cli import display

    result = pb.score(submissions, dataset, ranked=ranked, out=out, plugins=plugins or (), seed=seed)
    display.leaderboards(result)
    display.finish(result)


def infer(
    data: options.Data,
    method: Annotated[str, typer.Option("-m", "--method", help="NAME[:KEY=VALUE,...]")],
    targets: Annotated[
        list[str] | None,
        typer.Option("--target", metavar="INHIBITOR=NODE[,NODE]", help="What an inhibitor targets."),
    ] = None,
    prior: Annotated[Path | None, typer.Option(metavar="FILE", help="A prior network.")] = None,
    scale: options.Scale = None,
    context_by: options.ContextBy = None,
    control: options.Control = None,
    until: options.Until = None,
    out: options.Out = None,
    plugins: options.Plugins = None,
    jobs: options.Jobs = None,
    timeout: options.Timeout = None,
    seed: options.Seed = None,
    force: options.Force = False,
    debug: options.Debug = False,
) -> None:
    """Infer networks from data, with one method."""
    from phosphobench.cli import display

    result = pb.infer(
        data,
        method,
        targets=options.parse_targets(targets),
        prior=prior,
        scale=scale,
        context_by=context_by,
        control=control,
        until=until,
        out=options.folder(out, "infer"),
        plugins=plugins or (),
        jobs=jobs,
        timeout=timeout,
        seed=seed or 0,
        force=force,
        debug=debug,
        progress=True,
    )
    if len(between := result.edges[result.edges["source"] != result.edges["target"]]):
        display.table(between.nlargest(10, "score"), "Strongest edges")
    display.finish(result)


def export(
    run_dir: RunFolder,
    out: Annotated[
        Path,
        typer.Option(
            "-o", "--out", metavar="FILE", help=".zip for the challenge, .csv, .sif, .eda or .graphml."
        ),
    ],
    dataset: Annotated[
        str | None, typer.Option("-d", "--dataset", help="Needed if the run has several.")
    ] = None,
    method: Annotated[
        str | None, typer.Option("-m", "--method", help="Needed if the run has several.")
    ] = None,
    context: Annotated[str | None, typer.Option(metavar="NAME", help="Only this context.")] = None,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the strongest edges of each context.")
    ] = None,
) -> None:
    """Write a method's stored networks or predictions to a file."""
    typer.echo(f"Wrote {pb.export(run_dir, dataset, method, out=out, context=context, top=top)}")


def report(run_dir: RunFolder, plugins: options.Plugins = None) -> None:
    """Write a stored run's report.html again."""
    typer.echo(f"Wrote {pb.report(run_dir, plugins=plugins or ())}")


def list_(plugins: options.Plugins = None) -> None:
    """List the methods, datasets and scorers."""
    from phosphobench.cli import display
    from phosphobench.commands.catalogue import catalogue

    result = catalogue(plugins=plugins or ())
    for name, table in result.tables.items():
        display.catalogue(table, name)
    display.finish(result)


def fetch(
    datasets: Annotated[
        list[str] | None, typer.Argument(metavar="[DATASET]...", help="Default: all.")
    ] = None,
) -> None:
    """Download and verify the public datasets' files."""
    typer.echo(
        f"Files verified for: {', '.join(pb.fetch(datasets or ())) or 'nothing; no download is needed'}"
    )


def new_method(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Such as my-method.")],
    out: Annotated[Path | None, typer.Option("-o", "--out", metavar="DIR", help="Default: ./NAME")] = None,
) -> None:
    """Start an installable plugin package for a new method."""
    import shlex

    folder = shlex.quote(str(pb.new_method(name, out=out).absolute()))
    steps = (f"pip install -e {folder}", f"phosphobench check {name}", f"phosphobench run -m {name}")
    typer.echo("\n  ".join([f"Wrote {folder}. Next:", *steps]))


def check(
    method: Annotated[str, typer.Argument(metavar="METHOD", help="NAME[:KEY=VALUE,...]")],
    plugins: options.Plugins = None,
    timeout: options.Timeout = None,
) -> None:
    """Test a method against the plugin contract."""
    from phosphobench.cli import display

    result = pb.check(method, plugins=plugins or (), timeout=timeout)
    display.table(result.checks, method)
    display.finish(result)


COMMANDS: tuple[Callable[..., None], ...] = (
    run,
    score,
    infer,
    export,
    report,
    list_,
    fetch,
    new_method,
    check,
)
