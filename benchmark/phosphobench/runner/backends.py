"""Where jobs run: in local workers, on a Dask cluster, or in this process. joblib schedules the first two."""

import os
import sys
import tempfile
import threading
import uuid
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from phosphobench.errors import InputError
from phosphobench.runner.jobs import Job, Outcome
from phosphobench.runner.processes import Pool

Finished = Generator[tuple[int, Outcome], None, None]
_CONNECT_SECONDS = 10


def run_locally(jobs: Sequence[Job], workers: int | None, timeout: float | None) -> Finished:
    """Yield each job's position and outcome as it finishes."""
    import joblib

    pool = Pool(sys.path)

    def drive(position: int) -> tuple[int, Outcome]:
        return position, pool.run(jobs[position], timeout)

    count = min(workers or joblib.cpu_count(), len(jobs))
    parallel = joblib.Parallel(count, backend="threading", batch_size=1, return_as="generator_unordered")
    try:
        yield from parallel(map(joblib.delayed(drive), range(len(jobs))))
    finally:
        pool.close()


@dataclass(frozen=True)
class _Parcel:
    """The local files that methods need, for machines that share no disk with this one."""

    run: str
    files: Mapping[str, tuple[bytes, int]]
    search_path: tuple[str, ...]


_sites: dict[str, tuple[Pool, tempfile.TemporaryDirectory[str]]] = {}
_sites_lock = threading.Lock()


def _drive_remotely(position: int, job: Job, parcel: _Parcel, timeout: float | None) -> tuple[int, Outcome]:
    with _sites_lock:
        if parcel.run not in _sites:
            folder = tempfile.TemporaryDirectory(prefix="phosphobench-")
            for name, (content, mode) in parcel.files.items():
                path = Path(folder.name + name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
                path.chmod(mode)
            _sites[parcel.run] = (
                Pool([*(folder.name + entry for entry in parcel.search_path), *sys.path]),
                folder,
            )
        pool, folder = _sites[parcel.run]
    moved = replace(
        job,
        plugin_files=tuple(folder.name + file for file in job.plugin_files),
        parameters={
            k: Path(folder.name + str(v.resolve())) if isinstance(v, Path) else v
            for k, v in job.parameters.items()
        },
    )
    return position, pool.run(moved, timeout)


def _leave(run: str) -> None:
    with _sites_lock:
        if site := _sites.pop(run, None):
            site[0].close()
            site[1].cleanup()


def run_on_cluster(
    jobs: Sequence[Job], address: str, timeout: float | None, files: Iterable[Path]
) -> Finished:
    """Like `run_locally`. Dask repeats the jobs of a machine that is lost."""
    import joblib

    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask. In the checkout, run: pip install '.[cluster]'") from None

    shipped = {os.path.abspath(f): (f.read_bytes(), f.stat().st_mode) for f in files if f.is_file()}  # noqa: PTH100
    roots = tuple(
        e for e in map(os.path.abspath, sys.path) if any(name.startswith(e + os.sep) for name in shipped)
    )
    parcel = _Parcel(uuid.uuid4().hex, shipped, roots)
    jobs = [
        replace(
            job, parameters={k: v.resolve() if isinstance(v, Path) else v for k, v in job.parameters.items()}
        )
        for job in jobs
    ]
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler {address}: no Dask scheduler answers there ({error}).") from None
    with client:
        try:
            client.wait_for_workers(1)
            with joblib.parallel_config(backend="dask"):
                parallel = joblib.Parallel(
                    -1, batch_size=1, pre_dispatch="all", return_as="generator_unordered"
                )
                yield from parallel(
                    joblib.delayed(_drive_remotely)(*each, parcel, timeout) for each in enumerate(jobs)
                )
        except (distributed.KilledWorker, distributed.comm.CommClosedError) as error:
            raise InputError(
                f"the cluster at {address} failed: {error} Run the same command to go on."
            ) from None
        finally:
            if client.status == "running":
                client.run(_leave, parcel.run, on_error="ignore")
