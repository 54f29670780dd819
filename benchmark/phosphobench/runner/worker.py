"""The worker process. For each job from the pipe, it sends None as the method starts, then the outcome."""

import contextlib
import faulthandler
import os
import signal
import sys
from multiprocessing.connection import Connection

from phosphobench.runner.jobs import execute


def main() -> None:
    faulthandler.enable()
    faulthandler.register(signal.SIGUSR1, chain=True)
    descriptor = int(sys.argv.pop(1))
    del sys.argv[1:]
    os.set_inheritable(descriptor, False)
    connection, pid = Connection(descriptor), os.getpid()
    while True:
        job = connection.recv()
        with contextlib.chdir("."):
            outcome = execute(job, starting=lambda: connection.send(None))
        if os.getpid() != pid:  # a fork of the method's that returned too
            os._exit(0)
        connection.send(outcome)
