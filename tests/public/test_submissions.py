"""Real teams' submissions get their published scores."""

import pytest

import phosphobench as pb


def mean_score(result):
    return result.leaderboard["mean_score"].item()


@pytest.mark.parametrize(
    ("team", "ranked", "mean"),
    [
        ("sakev", False, 0.698899),
        ("Dynamo Bios", False, 0.509738),
        ("tongji team", False, 0.503278),
        ("NMSUSongLab", True, 0.714807),
    ],
)
def test_a_submission_equals_its_published_score_in_every_context(team, ranked, mean, shared):
    result = pb.score(shared / f"samples/submissions/{team}-Network.zip", "dream-sc1a", ranked=ranked)
    published = result.board().dataset.published.scores.loc[team].to_dict()
    assert len(published) == 32
    assert result.board().scores["auroc"][team] == pytest.approx(published, abs=1e-9)
    assert round(mean_score(result), 6) == mean


@pytest.mark.parametrize(
    ("path", "task", "printed"),
    [
        ("samples/submissions/NMSUSongLab-Network.zip", "sc1a", "0.550690"),
        ("samples/submissions/sakev-Network-Insilico.zip", "sc1b", "0.577107"),
        ("data/challenge/entries/alphabeta-Network-Insilico.zip", "sc1b", "0.805821"),
        ("data/challenge/aggregate-prior", "sc1a", "0.786779"),
        ("samples/submissions/sakev-Prediction.zip", "sc2a", "0.528739"),
        ("samples/submissions/sakev-Prediction-Insilico.zip", "sc2b", "0.2518"),
        ("data/challenge/entries/alphabeta-Prediction.zip", "sc2a", "0.46408"),
        ("data/challenge/entries/alphabeta-Prediction-Insilico.zip", "sc2b", "0.240711"),
    ],
)
def test_a_submission_has_its_checked_value(path, task, printed, shared):
    assert f"{mean_score(pb.score(shared / path, f'dream-{task}')):.{len(printed) - 2}f}" == printed


def test_the_command_shows_the_score_and_warns_of_nan(data, cli):
    output = cli("score", data / "challenge/entries/alphabeta-Network.zip", "-d", "dream-sc1a").stdout
    assert "0.803629" in output
    assert "a score of nan counts as 0" in output


@pytest.mark.parametrize(("task", "blocks"), [("dream-sc2a", 153), ("dream-sc2b", 254)])
def test_exported_predictions_score_as_their_run(task, blocks, data, tmp_path):
    run = pb.run(datasets=task, methods="training-mean")
    row = run.leaderboard.set_index("method").loc["training-mean"]
    again = pb.score(pb.export(run, out=tmp_path / "mine.zip"), task).leaderboard.iloc[0]
    assert again["mean_score"] == pytest.approx(row["mean_score"], abs=1e-12)
    assert (again["units"], again["challenge_rank"]) == (blocks, row["challenge_rank"])
    assert task == "dream-sc2b" or round(row["mean_score"], 3) == 0.446
