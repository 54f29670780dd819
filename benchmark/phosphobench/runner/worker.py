"""The worker process: it takes jobs from a pipe until the pipe closes."""

import faulthandler
import os
import signal
import sys
import threading
from multiprocessing.connection import Connection


def _die_with_parent() -> None:
    """Standard input is a pipe that the parent never writes to. It closes even if the parent is killed."""
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


def main() -> None:
    faulthandler.enable()
    _die_with_parent()
    connection = Connection(int(sys.argv[1]))
    os.set_inheritable(connection.fileno(), False)
    folder, pid = os.getcwd(), os.getpid()  # noqa: PTH109

    from phosphobench.runner.jobs import execute

    connection.send(None)
    while True:
        try:
            job = connection.recv()
        except EOFError:
            os.killpg(0, signal.SIGKILL)
        outcome = execute(job)
        if os.getpid() != pid:  # a fork of the method's that returned too
            os._exit(0)
        os.chdir(folder)
        connection.send(outcome)


if __name__ == "__main__":
    main()
