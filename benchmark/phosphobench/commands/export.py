"""A stored method's outputs in other formats."""

from collections.abc import Mapping
from pathlib import Path

from phosphobench.arrays import Floats
from phosphobench.errors import InputError, resolve
from phosphobench.formats.edges import edge_list, edges_of_contexts, write_eda, write_graphml, write_sif
from phosphobench.formats.predictions import write_predictions
from phosphobench.formats.submissions import write_submission
from phosphobench.formats.tables import to_csv
from phosphobench.model.context import all_nodes
from phosphobench.model.dataset import Dataset
from phosphobench.results import Result, open_run
from phosphobench.storage.atomic import write_atomically

_SUFFIXES = (".zip", ".csv", ".sif", ".eda", ".graphml")


def export(
    run: str | Path | Result,
    dataset: str | None = None,
    method: str | None = None,
    *,
    out: str | Path,
    context: str | None = None,
    top: int | None = None,
) -> Path:
    """Write a method's outputs to `out`, whose ending picks the format.

    `.zip` is the challenge's submission, and is always whole. `.csv`, `.sif`, `.eda` and `.graphml` can
    be cut down to one `context`, and to the `top` edges of each.
    """
    out = Path(out)
    suffix = resolve("file ending", out.suffix, _SUFFIXES, place=str(out))
    result = run if isinstance(run, Result) else open_run(run)
    if result.folder and out.resolve() in {
        (result.folder / f"{name}.csv").resolve() for name in result.tables
    }:
        raise InputError(f"{out} is one of the run's tables. Choose another name.")
    entry = result.entry(method, dataset)
    if suffix == ".zip":
        if context or top:
            raise InputError("a challenge zip is always whole: leave out --context and --top.")
        if not entry.complete:
            raise InputError(
                f"{entry.name} failed in some contexts, so it has no whole submission. See failures.csv."
            )
        writer = write_predictions if entry.dataset.task == "forecast" else write_submission
        content = writer(entry.name.partition(":")[0], entry.dataset, entry.outputs)
    elif entry.dataset.task == "forecast":
        raise InputError(f"{entry.dataset.name} has predictions, not networks. Export them as .zip.")
    else:
        names = entry.outputs if context is None else [resolve("context", context, entry.outputs)]
        content = _networks(entry.dataset, {name: entry.outputs[name] for name in names}, top, suffix)
    write_atomically(out, content)
    return out


def _networks(dataset: Dataset, networks: Mapping[str, Floats], top: int | None, suffix: str) -> bytes:
    if suffix == ".csv":
        return to_csv(edges_of_contexts(dataset, networks, top))
    lists = {name: edge_list(dataset[name].nodes, network, top) for name, network in networks.items()}
    if suffix == ".graphml":
        return write_graphml(all_nodes(dataset[name] for name in lists), lists)
    if len(lists) == 1:
        return (write_sif if suffix == ".sif" else write_eda)(*lists.values())
    if suffix == ".sif":
        return b"".join(write_sif(edges, interaction=name) for name, edges in lists.items())
    raise InputError(f"an EDA file holds one network. Pick it with --context, such as {next(iter(lists))}.")
