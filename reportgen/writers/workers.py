"""Drawing on several cores. A forked process inherits the drawings, which cannot be pickled."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

Drawn = TypeVar("Drawn")
_MOST_PROCESSES = 4
_jobs: list[Callable[[], Any]] = []  # of a forked process


def usable_cores() -> int:
    """Only on Linux is it safe to go on after a fork."""
    return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES) if sys.platform == "linux" else 1


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _adopt(jobs: Sequence[Callable[[], Any]]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _jobs.extend(jobs)


def _run(index: int) -> Any:
    return _jobs[index]()


@dataclass(frozen=True)
class Workers:
    progress: Callable[[str], None]
    processes: int = 1
    meanwhile: Callable[[], object] = lambda: None  # other work for this process

    def draw(self, jobs: Sequence[Callable[[], Drawn]]) -> list[Drawn]:
        """The results in order, which do not depend on the number of processes."""
        if self.processes > 1 and len(jobs) > 1:
            try:
                return self._forked(jobs)
            except (OSError, NotImplementedError, BrokenExecutor):
                pass  # the system allows no more processes, or ended one
        return self._collect(jobs)

    def _collect(self, jobs: Sequence[Callable[[], Drawn]]) -> list[Drawn]:
        results = []
        for number, job in enumerate(jobs, 1):
            self.progress(f"drawing figure {number} of {len(jobs)}")
            results.append(job())
        return results

    def _forked(self, jobs: Sequence[Callable[[], Drawn]]) -> list[Drawn]:
        import matplotlib.figure  # noqa: F401 (once, not in each process)

        context = multiprocessing.get_context("fork")
        pool = ProcessPoolExecutor(min(self.processes, len(jobs)), context, _adopt, (jobs,))
        try:
            futures = [pool.submit(_run, index) for index in range(len(jobs))]
            self.meanwhile()
            return self._collect([future.result for future in futures])
        finally:
            pool.shutdown(cancel_futures=True)
