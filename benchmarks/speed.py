"""Times reportgen beside its peers, in one run, and prints the ratios. Needs a Unix system."""

import argparse
import compileall
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

import reportgen
from benchmarks import workloads
from benchmarks.first_release import ROOT, unpacked

REPORTGEN = str(Path(sys.executable).with_name("reportgen"))
_KNAPSACK = Path("examples", "knapsack", "knapsack.yaml")
# A child's peak memory starts from its parent's, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
assert status in (0, 3)  # a gate may fail
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Row:
    work: str
    against: str
    ours: float
    theirs: float
    unit: str
    most: float | None

    @property
    def is_missed(self) -> bool:
        return self.most is not None and self.ours > self.most * self.theirs

    def __str__(self) -> str:
        ratio = self.ours / self.theirs
        target = "none" if self.most is None else f"{self.most:g}"
        if self.is_missed:
            target += ", missed"
        amounts = (f"{amount:.3g} {self.unit}" for amount in (self.ours, self.theirs))
        cells = [self.work, self.against, *amounts, f"{ratio:.2g}", target]
        return f"| {' | '.join(cells)} |"


class Process:
    def __init__(self, *command: str | Path) -> None:
        self.command, self.gigabytes = command, 0.0

    def __call__(self) -> float:
        run = subprocess.run(
            [sys.executable, "-c", _MEASURE, *self.command], capture_output=True, text=True
        )
        if run.returncode:
            sys.exit(f"{self.command[0]} failed:\n{run.stderr}")
        seconds, peak = map(float, run.stdout.split())
        self.gigabytes = max(
            self.gigabytes, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
        )
        return seconds


def script(source: str, *arguments: Path) -> Process:
    return Process(sys.executable, "-c", source, *arguments)


def build(
    spec: Path, formats: str, program: Sequence[str | Path] = (REPORTGEN,), out: str = "out"
) -> Process:
    return Process(*program, "build", spec, "--out", spec.parent / out, "--format", formats)


def race(
    ours: Callable[[], float], theirs: Callable[[], float], repeats: int
) -> tuple[float, float]:
    """Returns the medians of alternating runs, after one of each that fills the caches."""
    times = [(ours(), theirs()) for _ in range(repeats + 1)][1:]
    return statistics.median(t[0] for t in times), statistics.median(t[1] for t in times)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(folder: Path, repeats: int) -> Iterator[Row]:
    spec, data = workloads.lay_out(folder, workloads.swarm(), workloads.SWARM_SPEC)
    times = race(build(spec, "html"), script(workloads.AUTORANK, data, folder), repeats)
    yield Row("14,700 rows to a full HTML report", "autorank's `latex_report`", *times, "s", 0.5)


def model(folder: Path, repeats: int) -> Iterator[Row]:
    content = workloads.block_spec("mixed_model, consensus")
    spec, data = workloads.lay_out(folder, workloads.blocks(5000, 30), content)
    times = race(build(spec, "json"), script(workloads.MIXEDLM, data), repeats)
    work = "5,000 × 30: mixed model, contrasts and consensus to JSON"
    yield Row(work, "a script that fits MixedLM", *times, "s", 0.25)


def gaps(folder: Path, repeats: int) -> Iterator[Row]:
    import statsmodels.formula.api as smf

    from reportgen.stats.mixed import fit_mixed
    from reportgen.stats.tukey import tukey

    frame = workloads.blocks(5000, 30).sample(frac=0.9, random_state=0)
    values = frame.pivot(index="instance", columns="algorithm", values="cost").to_numpy()

    def ours() -> None:
        fit = fit_mixed(values)
        tukey(fit.means, fit.se, fit.df, 0.05)

    peer = smf.mixedlm("cost ~ algorithm", frame, groups=frame["instance"])
    times = race(partial(timed, ours), partial(timed, peer.fit), repeats)
    yield Row(
        "the same fit and contrasts in process, a tenth missing", "MixedLM's fit", *times, "s", 0.05
    )


def rows(folder: Path, repeats: int) -> Iterator[Row]:
    content = workloads.block_spec("summary, mixed_model, friedman")
    spec, data = workloads.lay_out(folder, workloads.blocks(100_000, 10, runs=10), content)
    ours = build(spec, "json")
    times = race(ours, script(workloads.READ_CSV, data), repeats)
    yield Row("10 million rows to JSON", "a bare `pandas.read_csv`", *times, "s", 4)
    yield Row("its peak memory", "the budget", ours.gigabytes, 4, "GB", 1)
    old = build(spec, "json", unpacked(folder / "1.0.0"), "old")
    yield Row("the same rows", "release 1.0.0", *race(ours, old, repeats), "s", 1)


def names(folder: Path, repeats: int) -> Iterator[Row]:
    frame = workloads.blocks(1_000_000, 10).sample(frac=1, random_state=0)
    spec, data = workloads.lay_out(folder, frame, workloads.block_spec("mixed_model"))
    times = race(build(spec, "json"), script(workloads.READ_CSV, data), repeats)
    work = "10 million shuffled rows of a million instances to JSON"
    yield Row(work, "a bare `pandas.read_csv`", *times, "s", None)


def growth(folder: Path, repeats: int) -> Iterator[Row]:
    folder.mkdir()
    claim = "hypotheses: [{id: h, algorithm: a0, against: a1, p0: 0.5}]"
    for embed in (True, False):
        content = workloads.block_spec(
            "binomial_test, summary, mixed_model, friedman", f"{claim}\nembed_data: {embed}"
        )
        specs = [
            workloads.lay_out(folder / f"{n}-{embed}", workloads.blocks(n, 10), content)[0]
            for n in (10_000, 1_000)
        ]
        large, small = (build(spec, "html,pdf") for spec in specs)
        if embed:
            yield Row(
                "HTML and PDF of 100,000 rows", "10,000 rows", *race(large, small, repeats), "s", 2
            )
            continue
        large(), small()
        for name in ("report.html", "report.pdf"):
            ours, theirs = (os.path.getsize(spec.parent / "out" / name) / 1e6 for spec in specs)
            yield Row(f"its {name}, without embedded data", "10,000 rows", ours, theirs, "MB", 2)


def stability(folder: Path, repeats: int) -> Iterator[Row]:
    data = ROOT / "examples" / "motorcycle" / "results.csv"
    frame = pd.read_csv(data).rename(columns={"sample": "instance"})
    measures = {"mse": {"direction": "minimize"}}
    spec = reportgen.Spec.model_validate(
        {"results": frame, "measures": measures, "analyses": "rank_stability"}
    )
    work = partial(timed, lambda: reportgen.build(spec, formats=[]))
    yield Row(
        "1,000 resamples of the motorcycle ranking, in process",
        "the budget",
        *race(work, lambda: 1, repeats),
        "s",
        1,
    )


def start(folder: Path, repeats: int) -> Iterator[Row]:
    times = race(Process(REPORTGEN, "--help"), script(workloads.IMPORTS), repeats)
    yield Row(
        "`reportgen --help`", "importing pandas, scipy.stats and matplotlib", *times, "s", 0.25
    )


def _first_knapsack(folder: Path) -> Process:
    """Returns release 1.0.0's default build of the knapsack example."""
    old = folder / "1.0.0"
    return Process(*unpacked(old), "build", old / _KNAPSACK, "--out", old / "out")


def knapsack(folder: Path, repeats: int) -> Iterator[Row]:
    ours = Process(REPORTGEN, "build", ROOT / _KNAPSACK, "--out", folder / "out")
    times = race(ours, _first_knapsack(folder), repeats)
    yield Row("the knapsack example, default formats", "1.0.0's knapsack build", *times, "s", 0.47)


def watch(folder: Path, repeats: int) -> Iterator[Row]:
    """Times a rebuild from the saving of the spec to the last line that the build prints."""
    spec = shutil.copytree(ROOT / _KNAPSACK.parent, folder) / _KNAPSACK.name
    copy = shutil.copytree(folder, folder.with_name("cold")) / _KNAPSACK.name
    command = [*build(spec, "html").command, "--watch"]
    content, edits = spec.read_text(encoding="utf-8"), itertools.count()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as watcher:

        def wait() -> None:
            assert watcher.stdout
            printed = list(
                itertools.takewhile(lambda line: b"Watching" not in line, watcher.stdout)
            )
            if not any(line.startswith(b"wrote") for line in printed):
                sys.exit(f"the rebuild failed:\n{b''.join(printed).decode()}")

        def edit() -> None:
            spec.write_text(f"{content}abstract: This is draft {next(edits)}.\n", encoding="utf-8")
            wait()

        try:
            wait()
            times = race(partial(timed, edit), build(copy, "html"), repeats)
        finally:
            watcher.terminate()
    yield Row(
        "the knapsack example to HTML again, under `--watch`", "a new process", *times, "s", 0.5
    )


def _large_study(
    work: str, frame: pd.DataFrame, content: str, folder: Path, repeats: int
) -> Iterator[Row]:
    import pypdf

    spec, _ = workloads.lay_out(folder, frame, content)
    times = race(build(spec, "html,pdf,json"), _first_knapsack(folder), repeats)
    yield Row(work, "1.0.0's knapsack build", *times, "s", 2)
    pages = len(pypdf.PdfReader(folder / "out" / "report.pdf").pages)
    yield Row("its length", "the budget", pages, 20, "pages", 1)


def algorithms(folder: Path, repeats: int) -> Iterator[Row]:
    frame = workloads.blocks(50, 100)
    return _large_study("100 algorithms", frame, workloads.DEFAULTS, folder, repeats)


def datasets(folder: Path, repeats: int) -> Iterator[Row]:
    frame = workloads.data_sets(100, 20, 5, 0.3)
    return _large_study("100 data sets", frame, workloads.DEFAULTS, folder, repeats)


def hypotheses(folder: Path, repeats: int) -> Iterator[Row]:
    frame = workloads.blocks(100, 6)
    return _large_study("30 hypotheses", frame, workloads.hypotheses(30), folder, repeats)


def nights(folder: Path, repeats: int) -> Iterator[Row]:
    work, frame = "180 nights × 250 instances × 3 seeds", workloads.nights(180, 250, 3)
    return _large_study(work, frame, workloads.NIGHTLY, folder, repeats)


def conflict(folder: Path, repeats: int) -> Iterator[Row]:
    work, frame = "60 algorithms in conflict on 4 data sets", workloads.data_sets(4, 30, 60, 3)
    return _large_study(work, frame, workloads.DEFAULTS, folder, repeats)


def history(folder: Path, repeats: int) -> Iterator[Row]:
    folder.mkdir()
    long, short, longest = (
        build(
            workloads.lay_out(folder / str(n), workloads.nights(n, *shape), workloads.NIGHTLY)[0],
            "json,markdown",
        )
        for n, shape in ((180, (250, 3)), (2, (250, 3)), (5000, (50, 1)))
    )
    yield Row("180 nights to JSON and Markdown", "two nights", *race(long, short, repeats), "s", 3)
    longest()
    yield Row(
        "peak memory of 5,000 builds × 50 instances", "the budget", longest.gigabytes, 2, "GB", 1
    )


def bayesian(folder: Path, repeats: int) -> Iterator[Row]:
    content = workloads.block_spec("{kind: bayesian, rope: 0.1, samples: 50000}")
    spec, data = workloads.lay_out(folder, workloads.blocks(140, 8), content)
    times = race(build(spec, "json"), script(workloads.BAYCOMP, data), repeats)
    yield Row("28 Bayesian signed-rank tests of 140 instances", "baycomp", *times, "s", 0.2)


def traces(folder: Path, repeats: int) -> Iterator[Row]:
    folder.mkdir()
    content = f"results: [{{path: results.csv, columns: {{budget: step}}}}]\n{workloads.COST}"
    traced, _ = workloads.lay_out(folder / "traced", workloads.traces(), content)
    plain, _ = workloads.lay_out(
        folder / "plain", workloads.blocks(100, 10, 1000), workloads.block_spec("comparison")
    )
    traced.write_text(f"{content}analyses: [comparison, anytime]")
    times = race(build(traced, "json"), build(plain, "json"), repeats)
    yield Row("a million rows of traces to JSON", "a million plain rows", *times, "s", 2)


def main() -> int:
    # These modules use the helpers above.
    from benchmarks.speed_experiments import items, scores
    from benchmarks.speed_init import init
    from benchmarks.speed_nights import long_history

    grouped = {
        "everyday": (knapsack, report, watch),
        "documents": (algorithms, datasets, hypotheses, nights, conflict, growth),
        "data": (rows, names, traces, history, long_history, init),
        "others": (start, stability, items),
        "peers": (model, gaps, bayesian, scores),
    }
    benchmarks: dict[str, Any] = {one.__name__: one for group in grouped.values() for one in group}
    groups = {name: [one.__name__ for one in group] for name, group in grouped.items()}
    listed = "; ".join(f"{name} ({', '.join(members)})" for name, members in groups.items())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"groups or members: {listed}")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    chosen = [one for name in options.names or groups for one in groups.get(name, [name])]
    if unknown := set(chosen) - set(benchmarks):
        parser.error(f"there is no benchmark {min(unknown)!r}. Choose from {listed}")
    # As pip leaves the peers; an editable checkout may have no bytecode.
    compileall.compile_dir(ROOT / "reportgen", quiet=1)
    print("| Work | Against | reportgen | Other | Ratio | Target |\n" + "| --- " * 6 + "|")
    missed = False
    for name in chosen:
        with tempfile.TemporaryDirectory() as folder:
            for row in benchmarks[name](Path(folder, name), options.repeats):
                print(row, flush=True)
                missed |= row.is_missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
