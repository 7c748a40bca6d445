"""Whether a release passes against its baseline, and how the releases have drifted."""

import itertools
import re
from collections.abc import Callable, Iterator
from functools import partial
from math import ceil

import numpy as np

from reportgen.analyses.releases.exhibits import findings, present
from reportgen.analyses.releases.gate_model import Change, GateOptions, GateResult, Release, Step
from reportgen.analyses.releases.pairs import (
    AnswerCheck,
    ReleasePair,
    check_answers,
    pair_up,
)
from reportgen.analyses.solvers.running_times import all_timings, timed_measure
from reportgen.document.builder import Exhibits
from reportgen.engine.analysis import Analysis, Default
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, listing, require
from reportgen.names import naturally
from reportgen.release_names import are_releases
from reportgen.stats import timing

_MOST_SLOWED = 10


def _resolve(options: GateOptions, names: list[str], study: Study) -> tuple[str, str, bool]:
    """The baseline, the candidate, and whether the names are a history."""
    require(len(names), 2, "releases", "Add the next release's results")
    relative = {"previous", "latest"} & {options.baseline, options.candidate}
    if clash := relative & set(names):
        raise Unsuitable(
            f"{listing(sorted(clash))} is both a keyword and an algorithm",
            "Rename it.",
        )
    if relative and not (options.algorithms or study.spec.algorithms or are_releases(names)):
        raise Unsuitable(
            f"cannot tell which of {listing(names)} is the latest: they are not versions or dates "
            "(year first)",
            "Name `baseline` and `candidate`, or list `algorithms`, oldest first.",
        )
    candidate = {"latest": names[-1], "previous": names[-2]}.get(
        options.candidate, options.candidate
    )
    before = names[: names.index(candidate)] if candidate in names else names
    keywords = {"latest": names[-1], "previous": before[-1] if before else candidate}
    baseline = keywords.get(options.baseline, options.baseline)
    if baseline == candidate or not {baseline, candidate} <= set(names):
        raise Unsuitable(
            f"needs two different releases among {listing(names)}, and has {baseline!r} and "
            f"{candidate!r}",
            "Correct `baseline` or `candidate`.",
        )
    return baseline, candidate, bool(relative) or are_releases(names)


def _judge(
    pair: ReleasePair, options: GateOptions
) -> tuple[timing.SpeedRatio, list[str], list[str]]:
    """The ratio, and the grounds in speed and solved counts to fail and not to pass."""
    speed = timing.speed_ratio(pair.log_ratios, options.alpha)
    lost, gained = len(pair.lost), len(pair.gained)
    failing, doubts = timing.gate_reasons(speed, lost, gained, options.alpha, options.max_slowdown)
    if options.max_newly_unsolved is not None and lost > options.max_newly_unsolved:
        failing.append("too_many_lost")
    return speed, failing, doubts


def _step(pair: ReleasePair, options: GateOptions) -> Step:
    speed, failing, _ = _judge(pair, options)
    lost, gained = len(pair.lost), len(pair.gained)
    return Step(**vars(speed), newly_unsolved=lost, newly_solved=gained, reasons=failing)


def _history(
    names: list[str], pair_of: Callable[[str, str], ReleasePair], options: GateOptions
) -> list[Release]:
    return [
        Release(
            name, _step(pair_of(previous, name), options), _step(pair_of(names[0], name), options)
        )
        for previous, name in itertools.pairwise(names)
    ]


def _instances_needed(pair: ReleasePair, doubts: list[str], options: GateOptions) -> int | None:
    """To resolve every statistical doubt, or to reach the first failure."""
    n, logs = len(pair.rows), pair.log_ratios
    by_losses = by_speed = None
    if "lost_more" in doubts:
        by_losses = timing.instances_to_settle(n, len(pair.lost), len(pair.gained), options.alpha)
    if "speed_undecided" in doubts:
        timed = timing.timed_to_settle(logs, options.alpha, options.max_slowdown)
        would_fail = logs.mean() > np.log1p(options.max_slowdown)
        if timed and (would_fail or "lost_more" not in doubts):
            by_speed = ceil(timed * n / len(logs))
    return min(filter(None, [by_losses, by_speed]), default=None)


def _most_slowed(pair: ReleasePair, names: Callable[[np.ndarray], list[str]]) -> list[Change]:
    ratios = np.exp(pair.log_ratios)
    order = [
        i
        for i in np.argsort(-ratios.round(12), kind="stable")[:_MOST_SLOWED]
        if timing.exceeds(ratios[i], 1)
    ]
    return [
        Change(instance=name, baseline_time=old, candidate_time=new, ratio=new / old)
        for name, (old, new) in zip(
            names(pair.rows[pair.timed][order]), pair.paired[order].tolist(), strict=True
        )
    ]


def _result(options: GateOptions, study: Study, scope: Scope) -> GateResult:
    data = scope.data
    releases = options.algorithms or scope.algorithms
    baseline, candidate, is_history = _resolve(options, releases, study)
    every = all_timings(study, scope.measure, options.shift)
    runs = data.run_scores(scope.measure).values

    def pair_of(old: str, new: str) -> ReleasePair:
        return pair_up(scope, every, runs, (old, new), options.min_time)

    def names(rows: np.ndarray) -> list[str]:
        return [data.instances[row] for row in rows]

    pair = pair_of(baseline, candidate)
    require(len(pair.rows), 1, f"instance that the baseline {baseline!r} ran")
    speed, failing, doubts = _judge(pair, options)
    answers = AnswerCheck([], 0, 0)
    if options.objective:
        answers = check_answers(scope, (baseline, candidate), options.objective, options.tolerance)
    failing += ["wrong_answer"] * bool(answers.wrong)
    doubts += ["unchecked"] * bool(answers.unchecked and not answers.checked)
    doubts += ["incomplete"] * bool(pair.unfinished.any())
    doubts += ["cut_off"] * (candidate in study.provenance.maybe_cut_off)
    verdict: timing.GateVerdict = "fail" if failing else "inconclusive" if doubts else "pass"
    blocks = options.on_inconclusive == "fail"
    means = timing.shifted_geometric_mean(pair.times, options.shift)
    history = releases[: releases.index(candidate) + 1] if is_history else []
    return GateResult(
        **vars(speed),
        dataset=scope.dataset,
        measure=scope.measure,
        baseline=baseline,
        candidate=candidate,
        alpha=options.alpha,
        max_slowdown=options.max_slowdown,
        min_time=pair.floor,
        raised_times=pair.raised,
        baseline_charged_runs=pair.charged[0],
        candidate_charged_runs=pair.charged[1],
        verdict=verdict,
        reasons=failing or doubts,
        exits_with_failure=verdict == "fail" or (verdict == "inconclusive" and blocks),
        n=len(pair.rows),
        baseline_solved=int(pair.solved[:, 0].sum()),
        candidate_solved=int(pair.solved[:, 1].sum()),
        sgm_ratio=float(means[1] / means[0]) if means[0] else None,
        newly_unsolved=names(pair.lost),
        newly_solved=names(pair.gained),
        unsolved_p_value=timing.mcnemar(len(pair.lost), len(pair.gained)),
        not_run=names(pair.rows[pair.unfinished]),
        only_candidate=names(pair.only_candidate),
        most_slowed=_most_slowed(pair, names),
        wrong=[answer.instance for answer in answers.wrong],
        wrong_answers=answers.wrong,
        answers_checked=answers.checked,
        answers_unchecked=answers.unchecked,
        instances_needed=_instances_needed(pair, doubts, options)
        if verdict == "inconclusive"
        else None,
        first=history[0] if len(history) > 2 else None,
        history=_history(history, pair_of, options) if len(history) > 2 else [],
        pair=pair,
    )


def run(options: GateOptions, study: Study) -> list[GateResult]:
    return study.for_each(options, timed_measure(options, study), partial(_result, options, study))


def _suggest(study: Study) -> Iterator[GateOptions]:
    names = study.data.algorithms
    # Plain numbers may be settings as well as releases, and a gate can fail a build.
    are_versions = are_releases(names) and all(re.search(r"\d[.-]\d", name) for name in names)
    if study.spec.limited_measure and len(names) > 1 and are_versions and names == naturally(names):
        yield GateOptions()


ANALYSIS = Analysis(
    options=GateOptions,
    result=GateResult,
    run=run,
    findings=findings,
    exhibits=Exhibits(main=("times",), others=("wrong", "slowed", "changes", "history", "drift")),
    present=present,
    default=Default(30, _suggest),
)
