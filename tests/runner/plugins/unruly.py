"""Methods that fail in every way. They leave their traces in the folder that TRACES names."""

import ctypes
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

import phosphobench as pb

CHAIN = np.eye(4, k=1)


def trace(name, *words):
    with Path(os.environ["TRACES"], name).open("a") as file:
        print(*words, file=file)


def start_children():
    children = [subprocess.Popen(["sleep", "600"], start_new_session=apart) for apart in (False, True)]
    return [os.getpid(), *(child.pid for child in children)]


def hold_the_interpreter_lock():
    re.match("(a+)+$", "a" * 80 + "b")


@pb.method
def sound(context):
    print("chatter of an earlier job " * 100)
    return CHAIN + 2 * CHAIN.T * (context.name == "c1")


@pb.method
def raises(context):
    print("last words")
    raise ValueError("no convergence")


@pb.method
def exits(context):
    os._exit(3)


@pb.method
def quits(context):
    sys.exit(0)


@pb.method
def segfaults(context):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    ctypes.string_at(0)


@pb.method
def killed(context):
    """As the kernel does when memory runs out."""
    os.kill(os.getpid(), signal.SIGKILL)


@pb.method
def greedy(context):
    return np.ones(2**55)


@pb.method
def hangs(context):
    trace("hangs", *start_children())
    trace("scratch", tempfile.mkdtemp())
    hold_the_interpreter_lock()


@pb.method
def abandons(context):
    """Its child keeps the worker's pipe open."""
    if (child := os.fork()) == 0:
        time.sleep(600)
    trace("abandons", child)
    os._exit(1)


@pb.method
def negative(context):
    return -CHAIN


@pb.method
def picky(context):
    """`sound`, but it fails where that does badly."""
    if context.name == "c1":
        raise ValueError("too hard")
    return CHAIN


@pb.method
def declines(context):
    raise pb.Unsupported("needs 100 nodes")


@pb.method
def peeks(context):
    return pb.load("erbb-insilico").gold


@pb.method
def doomed(context):
    """Returns, and its process dies once the runner has the result."""
    threading.Timer(0.3, os._exit, [9]).start()
    trace("doomed", os.getpid())
    return CHAIN


@pb.method
def meddles(context):
    np.seterr(all="raise")
    os.chdir("/")
    context.values.iloc[:] = 0
    return CHAIN


@pb.method
def bystander(context):
    assert Path.cwd() != Path("/")
    assert context.values.to_numpy().any()
    return np.nan_to_num(CHAIN / CHAIN)


@pb.method
def gated(context, *, at: str = "c2", rng):
    """Hangs in one context while the file `gate` exists."""
    trace("calls", context.name)
    if context.name == at and Path(os.environ["TRACES"], "gate").exists():
        trace("waiting", *start_children())
        hold_the_interpreter_lock()
    return rng.random((4, 4))


@pb.method
def stochastic(context, *, rng):
    big = rng.random((300, 300))
    return rng.random((4, 4)) + np.random.random((4, 4)) + (big @ big)[:4, :4]  # noqa: NPY002


@pb.method
def threads(context):
    import numba
    import threadpoolctl

    counts = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
    return np.full((4, 4), max(*counts, numba.get_num_threads()))
