"""Drawing in other processes, which load Matplotlib while this one reads and analyses.

One process loads the library and then forks those that draw, so that it is loaded only once.
"""

import importlib
import itertools
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from reportgen.figures.render import warm_up

Drawn = TypeVar("Drawn")
_MOST_PROCESSES = 4


def _end_with_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _run(job: bytes) -> bytes:
    return pickle.dumps(pickle.loads(job)())


def _serve(requests: Connection, other_end: Connection, processes: int) -> None:
    """Starts each job that comes with a number, and answers a bare number with the result."""
    other_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.nice(5)  # the parent's work comes first
    # However this ends, the parent draws what is left.
    with suppress(EOFError, OSError, NotImplementedError, BrokenExecutor):
        warm_up()
        importlib.import_module("reportgen.writers.pictures")  # which every job would load
        pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _end_with_parent)
        started: dict[int, Future[bytes]] = {}
        try:
            pool.submit(int)  # the first job forks them all
            while True:
                number, job = requests.recv()
                if job:
                    started[number] = pool.submit(_run, job)
                else:
                    future = started.pop(number)
                    requests.send(None if future.exception() else future.result())
        finally:
            pool.shutdown(cancel_futures=True)


class Pool:
    """Hands jobs to the drawing processes. A job that fails there is done again here."""

    def __init__(self, requests: Connection) -> None:
        self._requests, self._numbers = requests, itertools.count()

    def start(self, job: Callable[[], Drawn]) -> Callable[[], Drawn]:
        number = next(self._numbers)
        try:
            self._requests.send((number, pickle.dumps(job)))
        except (OSError, pickle.PicklingError, AttributeError, TypeError):
            return job
        return partial(self._result, number, job)

    def _result(self, number: int, job: Callable[[], Drawn]) -> Any:
        result = None
        with suppress(EOFError, OSError):
            self._requests.send((number, None))
            result = self._requests.recv()
        return pickle.loads(result) if result else job()


@contextmanager
def drawing_pool(is_wanted: bool) -> Iterator[Pool | None]:
    """Yields None on one core, or where a fork is unsafe or not allowed."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    if not is_wanted or cores == 1:
        yield None
        return
    ours, theirs = multiprocessing.Pipe()
    arguments = (theirs, ours, min(cores, _MOST_PROCESSES))
    server = multiprocessing.get_context("fork").Process(target=_serve, args=arguments)
    with theirs, suppress(OSError):
        server.start()
    with ours:  # closing it ends the server
        yield Pool(ours) if server.pid else None


@dataclass(frozen=True)
class Workers:
    """Draws figures in a pool if there is one, and reports the progress."""

    progress: Callable[[str], None]
    pool: Pool | None = None

    def start(self, job: Callable[[], Drawn]) -> Callable[[], Drawn]:
        """Starts a job, and returns a function that waits for its result."""
        return self.pool.start(job) if self.pool else job

    def collect(self, started: Sequence[Callable[[], Drawn]]) -> list[Drawn]:
        results = []
        for number, result in enumerate(started, 1):
            self.progress(f"drawing figure {number} of {len(started)}")
            results.append(result())
        return results

    def draw(self, jobs: Sequence[Callable[[], Drawn]]) -> list[Drawn]:
        return self.collect([self.start(job) for job in jobs])
