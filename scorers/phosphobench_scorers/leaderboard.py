"""Leaderboards: among the entries of a run, among a challenge's teams, and over datasets."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

import phosphobench as pb
from phosphobench.arrays import Floats, divide
from phosphobench.model.board import WHOLE_DATASET
from phosphobench.numerics.statistics import average_ranks
from phosphobench_scorers import metrics
from phosphobench_scorers.ranks import mean_ranks, mean_scores, places


def standings(scores: pd.DataFrame, metric: str) -> pd.DataFrame:
    """rank, mean_rank and mean_score, from entries × units, in the same order."""
    mean_rank = mean_ranks(scores.to_numpy(), metric)
    columns = {
        "rank": places(mean_rank),
        "mean_rank": mean_rank,
        "mean_score": mean_scores(scores.to_numpy(), metric),
    }
    return pd.DataFrame(columns, index=scores.index)


@pb.analysis
def ranking(board: pb.Board) -> dict[str, pd.DataFrame]:
    """Mean ranks, the place among the published teams, and who fails to beat a control."""
    scores, metric = board.matrix(), board.dataset.metric
    table = standings(scores, metric).assign(kind=[entry.kind for entry in board.entries])
    table["challenge_rank"] = pd.array(_challenge_ranks(board), "Int64")
    table["units"], table["failed_units"] = scores.shape[1], scores.isna().sum(axis=1)

    merit = (table["mean_score"] * (-1 if metric == "rmse" else 1)).round(9)
    controls = merit[table["kind"] == "control"]
    table["beats_controls"], table["beaten_by"] = pd.array([None] * len(table), "boolean"), ""
    if len(controls):
        contends = table["kind"] != "control"
        table.loc[contends, "beats_controls"] = merit[contends] > controls.max()
        table.loc[contends & (merit <= controls.max()), "beaten_by"] = controls.idxmax()

    for name, by_entry in board.scores.items():
        if name != metric and any(by_entry.values()):
            by_unit = board.matrix(name).mean(axis=1).where(table["failed_units"] == 0)
            table[name] = [by_entry[entry].get(WHOLE_DATASET, mean) for entry, mean in by_unit.items()]
    order = np.lexsort((table.index.to_numpy(str), -merit, table["rank"]))
    return {"leaderboard": table.iloc[order].rename_axis("method").reset_index()}


def _challenge_ranks(board: pb.Board) -> list[int | None]:
    """The place that each entry alone would have taken."""
    published, dataset = board.dataset.published, board.dataset
    if published is None:
        return [None] * len(board.entries)
    if published.gold is not None:
        dataset = replace(dataset, gold=published.gold)
        entries = [replace(entry, dataset=dataset) for entry in board.entries]
        main = metrics.rmse if dataset.metric == "rmse" else metrics.auroc
        board = pb.Board(
            dataset=dataset, entries=entries, scores={dataset.metric: {e.name: main(e) for e in entries}}
        )
    field = published.scores[dataset.ranked_units].to_numpy()
    return [
        int(places(mean_ranks(np.vstack([own, field]), dataset.metric))[0])
        for own in board.matrix().to_numpy()
    ]


def team_standings(dataset: pb.Dataset) -> pd.DataFrame:
    """The published teams' ranking, rebuilt from their scores: team, rank, mean_rank, mean_score."""
    assert dataset.published is not None
    scores = dataset.published.scores.drop(columns=list(dataset.unranked))
    # As published, a team's mean is over the units that it has.
    table = standings(scores, dataset.metric).assign(mean_score=scores.mean(axis=1))
    return table.sort_values("rank", kind="stable").rename_axis("team").reset_index()


@pb.analysis
def teams(board: pb.Board) -> dict[str, pd.DataFrame]:
    """The challenge's teams, ranked among themselves."""
    return {"teams": team_standings(board.dataset)} if board.dataset.published else {}


def _spearman(first: Floats, second: Floats) -> float:
    a, b = (ranks - ranks.mean() for ranks in (average_ranks(first), average_ranks(second)))
    return float(divide(a @ b, np.sqrt((a @ a) * (b @ b))))


@pb.analysis
def ranking_by_aupr(board: pb.Board) -> dict[str, pd.DataFrame]:
    """The rankings by AUPR and by both metrics, and Spearman's correlation between the three."""
    if board.dataset.task != "network":
        return {}
    ranks = {metric: mean_ranks(board.matrix(metric).to_numpy(), metric) for metric in ("auroc", "aupr")}
    ranks["both"] = (ranks["auroc"] + ranks["aupr"]) / 2
    columns = {"aupr_rank": places(ranks["aupr"]), "both_rank": places(ranks["both"])}
    agreement = [(a, b, _spearman(ranks[a], ranks[b])) for a, b in combinations(ranks, 2)]
    return {
        "leaderboard": pd.DataFrame({"method": [entry.name for entry in board.entries], **columns}),
        "agreement": pd.DataFrame(agreement, columns=["ranking", "other", "spearman"]),
    }


def mean_of_ranks(ranks: Sequence[pd.Series]) -> pd.DataFrame:
    """rank and mean_rank of those who are in every one of the rankings."""
    mean_rank = pd.concat(ranks, axis=1, join="inner").mean(axis=1).sort_index().sort_values(kind="stable")
    return pd.DataFrame({"rank": places(mean_rank.to_numpy()), "mean_rank": mean_rank})


def combined(boards: Sequence[pb.Board]) -> dict[str, pd.DataFrame]:
    """For each task with several datasets, the ranking by the mean of an entry's ranks on them."""
    tables = []
    for task in ("network", "forecast"):
        ranked = [
            b.tables["leaderboard"] for b in boards if b.dataset.task == task and "leaderboard" in b.tables
        ]
        if len(ranked) > 1:
            table = mean_of_ranks([each.set_index("method")["rank"] for each in ranked]).rename_axis("method")
            tables.append(table.reset_index().assign(task=task, datasets=len(ranked)))
    if not any(map(len, tables)):
        return {}
    return {
        "combined": pd.concat(tables, ignore_index=True)[["task", "rank", "method", "mean_rank", "datasets"]]
    }
