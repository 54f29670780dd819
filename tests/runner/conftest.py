import contextlib
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest

import phosphobench as pb

PLUGINS = Path(__file__).with_name("plugins")
PATIENCE = 90


class Lab:
    """A folder to write plugins in and to run them from, on the dataset `tiny`."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = []

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path

    def method(self, name, body, *, top="", options="", parameters=""):
        """A plugin file with one method, every score of which is the expression `body`."""
        function = Path(name).stem
        return self.write(
            name,
            f"import numpy as np\nimport phosphobench as pb\n{top}\n@pb.method({options})\n"
            f"def {function}(context{parameters and ', *, ' + parameters}):\n"
            f"    return np.full((4, 4), {body})\n",
        )

    def run(self, *methods, plugins=(), datasets="tiny", jobs=1, **options):
        plugins = [PLUGINS / "tiny.py", PLUGINS / "unruly.py", *plugins]
        return pb.run(datasets=datasets, methods=list(methods), plugins=plugins, jobs=jobs, **options)

    def arguments(self, *more):
        return ["run", "--plugin", PLUGINS / "tiny.py", "--plugin", PLUGINS / "unruly.py", *more]

    def start(self, *more, **options):
        """The real program, in a process group of its own, as a shell starts it."""
        command = [sys.executable, "-m", "phosphobench", *map(str, self.arguments(*more))]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.processes.append(subprocess.Popen(command, cwd=self.folder, process_group=0, **pipes, **options))
        return self.processes[-1]

    def traces(self, name):
        path = self.folder / name
        return path.read_text().split() if path.exists() else []

    @staticmethod
    def wait_for(condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.02)
        return found

    def assert_dead(self, pids):
        def is_alive(pid):
            with contextlib.suppress(psutil.NoSuchProcess):
                return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE

        assert pids
        self.wait_for(lambda: not any(map(is_alive, pids)))

    @staticmethod
    def cached(result, method):
        return [job["cached"] for job in result.info["jobs"] if job["method"] == method]

    @staticmethod
    def value(result, method):
        assert method not in set(result.failures["method"]), result.failures["message"].tolist()
        return result.entry(method).outputs["c0"][0, 1]


@contextlib.contextmanager
def _lab(folder):
    lab = Lab(folder)
    with pytest.MonkeyPatch.context() as lab.patch:
        lab.patch.setenv("PHOSPHOBENCH_CACHE", str(folder / "cache"))
        lab.patch.setenv("TRACES", str(folder))
        yield lab
    for process in lab.processes:
        process.kill()
        process.communicate()


@pytest.fixture
def lab(tmp_path):
    with _lab(tmp_path) as lab:
        yield lab


@pytest.fixture(scope="module")
def shared_lab(tmp_path_factory):
    with _lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab
