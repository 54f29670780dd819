"""Methods with one fault each."""

import itertools
import os

import numpy as np

import phosphobench as pb

DRAWN = np.random.default_rng().random()
CALLS = itertools.count(1)


def fine(context):
    return context.values.corr().abs().fillna(0)


@pb.method
def too_small(context):
    return fine(context).to_numpy()[1:, 1:]


@pb.method
def mislabelled(context):
    return fine(context).rename(columns=str.lower)


@pb.method
def with_nan(context):
    return fine(context).mask(np.eye(6, dtype=bool))


@pb.method
def signed(context):
    return fine(context) - 0.5


@pb.method
def forgets_to_return(context):
    fine(context)


@pb.method
def raises(context):
    return 1 / 0


@pb.method
def crashes(context):
    os._exit(7)


@pb.method
def declines(context):
    raise pb.Unsupported("needs 50 nodes")


@pb.method(joint=True)
def drops_a_context(contexts):
    return map(fine, contexts[1:])


@pb.predictor
def predicts_too_little(context, request):
    return context.values[:2]


@pb.method
def centres_in_place(context):
    values = context.values
    values -= values.mean()
    return fine(context)


@pb.method(needs="prior")
def edits_the_prior(context):
    context.priors["heat"].iloc[0, 0] = 5
    return fine(context)


@pb.predictor
def edits_the_request(context, request):
    request.targets.clear()
    return np.zeros((len(request.samples), 6))


@pb.method
def unseeded(context):
    return fine(context) * np.random.default_rng().random()


@pb.method
def remembers(context):
    return fine(context) * next(CALLS)


@pb.method
def draws_on_import(context):
    return fine(context) * DRAWN


@pb.method
def knows_egfr(context):
    return fine(context).add([node == "EGFR" for node in context.nodes], axis=0)


@pb.method
def upper_triangle(context):
    return np.triu(fine(context))


@pb.predictor
def predicts_by_position(context, request):
    return np.tile(np.arange(6), (len(request.samples), 1))


@pb.method
def divides_by_spread(context):
    return context.values.corr().abs()


@pb.method
def reshapes(context):
    context.values.to_numpy().reshape(3, 7, 3, 6)
    return fine(context)


@pb.method
def sums(context):
    values = context.values.to_numpy()
    return np.abs(values.T @ values)


@pb.method(needs=["prior", "time-courses", "inhibitors", "targets", "replicates"])
def demanding(context, *, rng):
    if context.values.isna().any(axis=None):
        raise pb.Unsupported("needs complete data")
    inhibited = context.inhibited(context.conditions).any(axis=0)
    return context.prior_matrix("heat") + context.prior_matrix("curated") * rng.random() + inhibited[:, None]
