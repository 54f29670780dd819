"""`make benchmark`. These files are named so that `make test` leaves them out."""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

_LONG_SECONDS = 15
_rows = []


def _memory(process):
    total = 0
    with contextlib.suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            total += each.memory_info().rss
    return total


@pytest.fixture
def measure(benchmark, request, tmp_path, monkeypatch):
    """Times a function, or a command as a whole process with its workers' peak memory.

    A first call compiles code and prepares datasets. It counts only if it is long, and then stands alone.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")

    def whole_process(command):
        with Path("log").open("w") as log:
            process = psutil.Popen(list(map(str, command)), stdout=log, stderr=subprocess.STDOUT)
            peak = 0
            while True:
                with contextlib.suppress(psutil.TimeoutExpired):
                    assert process.wait(0.1) == 0, Path("log").read_text()
                    return peak
                peak = max(peak, _memory(process))

    def timed(job, *, before=lambda: None, once=False):
        def call():
            return (
                job() if callable(job) else benchmark.extra_info.update(peak_mb=whole_process(job) // 10**6)
            )

        if not once:
            before()
            started = time.perf_counter()
            call()
            once = time.perf_counter() - started > _LONG_SECONDS

        def setup():
            before()

        benchmark.pedantic(call, setup=setup, rounds=1 if once else 3)
        _rows.append(
            (request.node.name.removeprefix("test_"), benchmark.stats["median"], benchmark.extra_info)
        )

    return timed


def pytest_terminal_summary(terminalreporter):
    for name, seconds, info in _rows:
        memory = f"{info['peak_mb']:6} MB" if info.get("peak_mb") else ""
        terminalreporter.write_line(f"{name:70} {seconds:8.3f} s {memory}")
