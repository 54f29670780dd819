"""A run never overwrites files that are not its own."""

import pytest

import phosphobench as pb
from phosphobench.storage.folder import OutputFolder


def test_a_run_refuses_before_it_starts_and_leaves_other_files_alone(lab):
    out, theirs = lab.folder / "out", lab.write("out/scores.csv", "mine")
    with pytest.raises(pb.InputError, match=r"scores\.csv was not written by phosphobench"):
        lab.run("gated", out=out)
    assert (theirs.read_text(), lab.traces("calls")) == ("mine", [])

    theirs = theirs.rename(out / "notes.txt")
    lab.run("sound", "raises", out=out)
    assert list(out.glob("tracebacks/*"))
    lab.run("sound", out=out)
    assert not (out / "tracebacks").exists()
    assert "raises" not in (out / "failures.csv").read_text()
    assert theirs.read_text() == "mine"


@pytest.fixture
def folder(tmp_path):
    folder = OutputFolder(tmp_path / "out", "run")
    folder.write({"a.csv": b"1", "b.csv": b"2"})
    return folder


def test_a_file_that_the_user_edited_is_neither_replaced_nor_removed(folder):
    (folder.path / "a.csv").write_text("edited")
    with pytest.raises(pb.InputError, match="was edited after"):
        folder.write({"b.csv": b"3", "a.csv": b"3"})
    assert (folder.path / "b.csv").read_text() == "2"
    folder.write({"c.csv": b"3"})
    assert {path.name: path.read_text() for path in folder.path.glob("*.csv")} == {
        "a.csv": "edited",
        "c.csv": "3",
    }


def test_a_link_is_not_written_through(folder, tmp_path):
    (folder.path / "a.csv").rename(tmp_path / "kept.csv")
    (folder.path / "a.csv").symlink_to(tmp_path / "kept.csv")
    with pytest.raises(pb.InputError, match="would be lost"):
        folder.write({"a.csv": b"3"})
    assert (tmp_path / "kept.csv").read_text() == "1"


def test_the_results_of_another_command_are_not_replaced(folder):
    with pytest.raises(pb.InputError, match="holds the results of `run`"):
        OutputFolder(folder.path, "infer").write({"a.csv": b"3"})


def test_a_file_is_no_folder(folder):
    with pytest.raises(pb.InputError, match="not a folder"):
        OutputFolder(folder.path / "a.csv" / "deeper", "run").check([])
