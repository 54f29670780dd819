"""Claims about the two prediction tasks."""

from collections.abc import Iterator
from dataclasses import replace

import phosphobench as pb
from phosphobench_scorers.leaderboard import team_standings
from phosphobench_scorers.reproduce import published
from phosphobench_scorers.reproduce.claims import CHALLENGE, LEADERBOARD, Claim, unavailable

_SC2A_PODIUM = {"ALAK": (3.8039, 0.5002), "Stochastic Chaos": (3.9412, 0.5002), "GuanLab": (3.9739, 0.4672)}
_SWAPPED = {"FGF1": "HGF", "HGF": "FGF1"}


def claims(sc2a: pb.Dataset, sc2b: pb.Dataset) -> Iterator[Claim]:
    yield from _experimental(sc2a)
    yield from _insilico(sc2b)


def _experimental(dataset: pb.Dataset) -> Iterator[Claim]:
    standings = team_standings(dataset).set_index("team")
    yield Claim(
        "SC2A: the first three teams", CHALLENGE, ", ".join(_SC2A_PODIUM), ", ".join(standings.index[:3])
    )
    for team, (mean_rank, rmse) in _SC2A_PODIUM.items():
        yield Claim(f"SC2A: mean rank of {team}", CHALLENGE, mean_rank, standings["mean_rank"][team], 5e-5)
        yield Claim(f"SC2A: RMSE of {team}", CHALLENGE, rmse, standings["mean_score"][team], 5e-5)

    shares, (first, second, third) = published.shares_above(dataset), _SC2A_PODIUM
    for pair, teams, by_blocks, by_points in (
        ("first above second", (first, second), 0.90, 0.54),
        ("second above third", (second, third), 0.60, 0.70),
    ):
        claim, error = (
            f"SC2A: {pair} on half of the {{}}, share of draws",
            published.sampling_error(by_blocks),
        )
        yield Claim(
            claim.format("blocks"), CHALLENGE, by_blocks, shares.loc[teams], error, published.SAMPLING_NOTE
        )
        yield unavailable(claim.format("points"), by_points, "the teams' predictions")

    winner, score = published.entry("alphabeta-Prediction", dataset), standings["mean_score"][first]
    swapped = {
        c.name: winner.outputs[f"{c.cell_line}/{_SWAPPED.get(c.stimulus, c.stimulus)}"]
        for c in dataset.contexts
    }
    note = "The organisers' scorer read stimuli by position, and so swapped this entry's FGF1 and HGF."
    for how, entry in (
        ("read by name", winner),
        ("with FGF1 and HGF swapped", replace(winner, outputs=swapped)),
    ):
        yield Claim(
            f"SC2A: RMSE of ALAK's entry, {how}", LEADERBOARD, score, published.mean_score(entry), 5e-7, note
        )


def _insilico(dataset: pb.Dataset) -> Iterator[Claim]:
    assert dataset.published is not None
    winner, theirs = (
        published.entry("alphabeta-Prediction-Insilico", dataset),
        published.leaderboard("SC2B_results_v1"),
    )
    yield Claim("SC2B: RMSE of CGR's entry", CHALLENGE, 0.2407, published.mean_score(winner), 5e-5)
    uncorrected = published.mean_score(replace(winner, dataset=replace(dataset, gold=dataset.published.gold)))
    claim = "SC2B, uncorrected test data: "
    yield Claim(claim + "RMSE of CGR's entry", LEADERBOARD, theirs["Mean RMSE"]["CGR"], uncorrected, 5e-7)
    equal = (team_standings(dataset).set_index("team")["rank"] - theirs["Final Rank"] == 0).sum()
    yield Claim(claim + "teams in their published place", LEADERBOARD, len(theirs), equal)
    for half, share in (("blocks", 0.95), ("points", 1.0)):
        claim = f"SC2B: first above second on half of the {half}, share of draws"
        yield unavailable(claim, share, "the teams' scores on the corrected test data")
    for task, score in (("SC2A", 0.528739), ("SC2B", 0.2518)):
        yield unavailable(f"{task}: RMSE of sakev's entry", score, "that team's submission", LEADERBOARD)
