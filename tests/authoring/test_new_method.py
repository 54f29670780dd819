import os
import subprocess
import sys

import pandas as pd
import pytest

import phosphobench as pb


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_package_installs_passes_its_test_is_listed_and_runs(cli, tmp_path):
    cli("new-method", "my-idea")
    package, target = tmp_path / "my-idea", tmp_path / "site-packages"
    offline = ("--no-index", "--no-build-isolation", "--no-deps", "--disable-pip-version-check")
    python("-m", "pip", "install", *offline, "--target", target, package)
    installed = {"env": os.environ | {"PYTHONPATH": str(target)}}
    assert "1 passed" in python("-m", "pytest", cwd=package, **installed)

    package.rename(tmp_path / "out-of-the-way")
    assert "my-idea" in cli("list", **installed).stdout
    cli("run", "-d", "erbb-insilico", "-m", "my-idea:power=2", "-m", "correlation", "-o", "out", **installed)
    scores = pd.read_csv(tmp_path / "out/leaderboard.csv").set_index("method")["mean_score"]
    assert scores["my-idea:power=2"] == pytest.approx(scores["correlation"], abs=0.01)


@pytest.mark.parametrize("name", ["", "2fast", "../up", "a b", "a:b", "idbn", "L1_Granger", "methods"])
def test_a_name_that_is_unfit_or_taken_is_refused(name, tmp_path):
    with pytest.raises(pb.InputError, match=r"can't name a method|is taken"):
        pb.new_method(name, out=tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(pb.InputError, match="not an empty folder"):
        pb.new_method("idea", out=tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
