"""Drawing in other processes, which load matplotlib while this one reads and analyses."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from reportgen.figures.render import render

Drawn = TypeVar("Drawn")
_MOST_PROCESSES = 4


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.nice(5)  # the parent's work comes first
    render(lambda figure: figure.subplots(), "svg")  # loads the library and its fonts


@contextmanager
def drawing_pool(is_wanted: bool) -> Iterator[Executor | None]:
    """Yields processes that draw, or None on one core, or where a fork is unsafe or not allowed."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    pool = None
    if is_wanted and cores > 1:
        with suppress(OSError, NotImplementedError):
            context = multiprocessing.get_context("fork")
            created = ProcessPoolExecutor(min(cores, _MOST_PROCESSES), context, _prepare)
            created.submit(int)  # the first job forks them all
            pool = created
    try:
        yield pool
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


@dataclass(frozen=True)
class Workers:
    progress: Callable[[str], None]
    pool: Executor | None = None

    def start(self, job: Callable[[], Drawn]) -> Callable[[], Drawn]:
        """Starts a job, and returns a function that waits for its result."""
        if self.pool:
            with suppress(BrokenExecutor):
                future = self.pool.submit(job)
                # A job that cannot be pickled, or whose process was killed, is done here.
                return lambda: job() if future.exception() else future.result()
        return job

    def collect(self, started: Sequence[Callable[[], Drawn]]) -> list[Drawn]:
        results = []
        for number, result in enumerate(started, 1):
            self.progress(f"drawing figure {number} of {len(started)}")
            results.append(result())
        return results

    def draw(self, jobs: Sequence[Callable[[], Drawn]]) -> list[Drawn]:
        return self.collect([self.start(job) for job in jobs])
