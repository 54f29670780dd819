"""Driving worker processes: each is reused until it fails, and can be killed with all its children."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from multiprocessing import Pipe
from typing import Any

import psutil

from phosphobench.runner.jobs import Job, Outcome

_POLL_SECONDS = 0.05
_LOG_BYTES_KEPT = 20_000
# One thread each: jobs fill the cores, and sums come out the same whatever their number.
_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "LOKY_MAX_CPU_COUNT",
)


class _Ended(Exception):
    """The process is gone."""


class Worker:
    def __init__(self, search_path: Sequence[str]) -> None:
        self._connection, theirs = Pipe()
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        environment = os.environ | dict.fromkeys(_THREAD_VARIABLES, "1")
        environment["PYTHONPATH"] = os.pathsep.join(os.path.abspath(entry) for entry in search_path)  # noqa: PTH100
        environment.setdefault("PYTHONHASHSEED", "0")
        environment.pop("PHOSPHOBENCH_DATA", None)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-m", "phosphobench.runner.worker", str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=self._log,
                stderr=self._log,
                env=environment,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._monitor = psutil.Process(self._process.pid)
        self._children: set[psutil.Process] = set()
        self._ready = False
        self._peak = 0
        self.alive = True

    def run(self, job: Job, timeout: float | None) -> Outcome:
        started = time.monotonic()
        try:
            if not self._ready:  # starting up is not the method's time
                self._receive(None)
                self._ready, started = True, time.monotonic()
            self._log.truncate(0)
            self._peak = 0
            self._connection.send(job)
            outcome: Outcome = self._receive(None if timeout is None else started + timeout)
        except TimeoutError:
            self.kill()
            outcome = Outcome(
                "timeout", message=f"stopped after {timeout:g} s", seconds=time.monotonic() - started
            )
        except (_Ended, EOFError, OSError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            self.kill()
            outcome = Outcome(
                "crashed", message=_cause(self._process.returncode), seconds=time.monotonic() - started
            )
        outcome.peak_mb = round(self._peak / 1e6, 1)
        if outcome.status not in ("done", "skipped"):
            self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _LOG_BYTES_KEPT))
            outcome.traceback = self._log.read().decode(errors="replace") + outcome.traceback
        return outcome

    def _receive(self, deadline: float | None) -> Any:
        polls = 0
        while True:
            answered = self._connection.poll(_POLL_SECONDS)
            with contextlib.suppress(psutil.Error):
                self._peak = max(self._peak, self._monitor.memory_info().rss)
            if answered:
                return self._connection.recv()
            if self._process.poll() is not None:  # its children may hold the pipe open
                raise _Ended
            if deadline is not None and time.monotonic() > deadline:
                raise TimeoutError
            if (polls := polls + 1) % 10 == 0:
                self._note_children()

    def _note_children(self) -> None:
        """Children that leave the process group can't be found once their parent has crashed."""
        with contextlib.suppress(psutil.Error):
            self._children = {
                *filter(psutil.Process.is_running, self._children),
                *self._monitor.children(True),
            }

    def kill(self) -> None:
        if not self.alive:
            return
        self.alive = False
        self._note_children()
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        for child in self._children:
            with contextlib.suppress(psutil.Error):
                child.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for stream in (self._connection, self._log, self._process.stdin):
            if stream is not None:
                stream.close()


def _cause(code: int) -> str:
    if code >= 0:
        return f"the process exited with status {code}"
    hint = ", as happens when memory runs out" if code == -signal.SIGKILL else ""
    return f"the process was killed by {signal.Signals(-code).name} ({signal.strsignal(-code)}){hint}"


class Pool:
    """Lends each calling thread a worker, and starts one when none is idle."""

    def __init__(self, search_path: Sequence[str]) -> None:
        self._search_path = search_path
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._lock = threading.Lock()
        self._closed = False

    def run(self, job: Job, timeout: float | None) -> Outcome:
        with self._lock:
            if self._closed:
                return Outcome("crashed", message="the run was stopped")
            worker = self._idle.pop() if self._idle else Worker(self._search_path)
            self._busy.add(worker)
        outcome = worker.run(job, timeout)
        with self._lock:
            self._busy.remove(worker)
            if worker.alive and not self._closed:
                self._idle.append(worker)
                return outcome
        worker.close()
        return outcome

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()
