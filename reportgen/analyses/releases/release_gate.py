"""Whether a release passes against its baseline, and how the releases have drifted."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from reportgen.analyses.releases import exhibits, gate_findings
from reportgen.analyses.releases.answers import check_answers
from reportgen.analyses.releases.builds import Builds, Side
from reportgen.analyses.releases.gate_model import (
    Change,
    Fallback,
    GateOptions,
    GateResult,
    Release,
    Step,
)
from reportgen.analyses.releases.guards import Judgement
from reportgen.analyses.releases.lineage import RECENT, Lineage, gated_measure, resolve
from reportgen.analyses.releases.pairs import ReleasePair, pair_up
from reportgen.document.builder import Exhibits
from reportgen.engine.analysis import Analysis, Default
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.names import naturally
from reportgen.release_names import are_releases, is_dated, is_plain_version
from reportgen.stats import timing
from reportgen.stats.common import Array, rejects, tied
from reportgen.stats.machine import MachineNoise, estimate_noise

_MOST_SLOWED = 10
_BUILDS_FOR_NOISE = 60  # older ones may have run on another machine


def _names(scope: Scope, rows: Array) -> list[str]:
    return [scope.instance(row) for row in rows]


def _verdict(failing: list[str], doubts: list[str]) -> timing.GateVerdict:
    return "fail" if failing else "inconclusive" if doubts else "pass"


def _observed_noise(
    builds: Builds, earlier: list[str], options: GateOptions
) -> MachineNoise | None:
    values = builds.solved_values(earlier[-_BUILDS_FOR_NOISE:])
    if options.scale == "ratio":
        values = np.log(np.maximum(values, options.min_time or timing.smallest_positive(values)))
    return estimate_noise(values)


def _damage(builds: Builds, lineage: Lineage, alpha: float) -> tuple[str, int] | None:
    """The build before the baseline, if the baseline lost significantly many of its instances."""
    if lineage.baseline not in lineage.earlier[1:]:
        return None
    before = lineage.earlier[lineage.earlier.index(lineage.baseline) - 1]
    old, new = builds.side(before), builds.side(lineage.baseline)
    lost, gained = (
        np.sum(old.solved & ~new.solved),
        np.sum(new.solved & ~old.solved & (old.reported > 0)),
    )
    return (
        (before, int(lost)) if rejects(timing.mcnemar(int(lost), int(gained)), alpha / 2) else None
    )


def _against(main: Judgement, old: Side, new: Side, among: Array | bool = True) -> Judgement:
    pair = pair_up(old, new, main.options.min_time, main.pair.is_ratio, among)
    return replace(main, pair=pair, window=1)


def _fallback(main: Judgement, new: Side, before: str, lost: int) -> Fallback:
    judged = _against(main, main.builds.side(before), new, new.reported > 0)
    failing, doubts = judged.reasons()
    return Fallback(
        **vars(judged.speed),
        build=before,
        lost_by_baseline=lost,
        verdict=_verdict(failing, doubts),
        reasons=failing or doubts,
        newly_unsolved=_names(main.builds.scope, judged.pair.lost),
    )


def _history(main: Judgement, names: list[str]) -> list[Release]:
    def step(old: Side, new: Side) -> Step:
        judged = _against(main, old, new)
        lost, gained = len(judged.pair.lost), len(judged.pair.gained)
        return Step(
            **vars(judged.speed),
            newly_unsolved=lost,
            newly_solved=gained,
            reasons=judged.in_speed_and_count()[0],
        )

    first, sides = main.builds.side(names[0]), itertools.pairwise(map(main.builds.side, names))
    return [
        Release(name, step(old, new), step(first, new))
        for name, (old, new) in zip(names[1:], sides, strict=True)
    ]


def _most_slowed(pair: ReleasePair, scope: Scope) -> list[Change]:
    worse = np.where(tied(*pair.paired.T), 0, scope.sign * pair.changes)
    order = np.argsort(-(np.exp(worse) if pair.is_ratio else worse).round(12), kind="stable")[
        :_MOST_SLOWED
    ]
    order = order[worse[order] > 0]
    names = _names(scope, pair.rows[pair.timed][order])
    return [
        Change(
            instance=name,
            baseline_time=old,
            candidate_time=new,
            ratio=new / old if pair.is_ratio else None,
        )
        for name, (old, new) in zip(names, pair.paired[order].tolist(), strict=True)
    ]


def _result(options: GateOptions, study: Study, scope: Scope) -> GateResult:
    lineage, builds = resolve(options, scope), Builds(study, scope, options.shift)
    candidate, is_ratio = lineage.candidate, options.scale == "ratio"
    if is_ratio and builds.lowest < 0:
        raise Unsuitable(
            f"a ratio needs values of 0 or more, but one is {builds.lowest:g}",
            "Use `scale: difference`.",
        )
    damage, new = _damage(builds, lineage, options.alpha), builds.side(candidate)
    window = lineage.earlier[-options.window :] if lineage.is_recent else []
    anchor = damage[0] if damage and window else lineage.baseline
    pair = pair_up(
        builds.median(window, anchor) if window else builds.side(anchor),
        new,
        options.min_time,
        is_ratio,
    )
    require(len(pair.rows), 1, f"instance that the baseline {anchor!r} ran")
    observed, wanted = _observed_noise(builds, lineage.earlier, options), options.machine_noise
    noise = MachineNoise(wanted if isinstance(wanted, float) else 0.0)
    if observed and (wanted == "history" or (wanted is None and window)):
        noise = observed
    is_overlooked = wanted is None and not window and all(map(is_dated, lineage.earlier))
    judged = Judgement(pair, builds, options, noise, len(window) or 1)
    failing, doubts = judged.reasons()
    answers = check_answers(scope, [anchor, candidate], options.objective, options.tolerance)
    # The median of three or more builds outvotes a damaged one.
    fallback = _fallback(judged, new, *damage) if damage and len(window) < 3 else None
    is_cut_off = candidate in study.provenance.maybe_cut_off
    for found, reason, applies in (
        (failing, "wrong_answer", answers.wrong),
        (failing, "damaged_baseline", fallback and fallback.verdict == "fail"),
        (doubts, "damaged_baseline", fallback and fallback.verdict == "inconclusive"),
        (doubts, "unchecked", answers.unchecked and not answers.checked),
        (doubts, "incomplete", pair.unfinished.any()),
        (doubts, "cut_off", is_cut_off),
    ):
        if applies:
            found.append(reason)
    verdict, consequence = _verdict(failing, doubts), options.on_inconclusive
    if is_cut_off or pair.unfinished.any():
        consequence = options.on_incomplete or consequence
    has_limit = scope.measure == study.spec.limited_measure
    means = timing.shifted_geometric_mean(pair.times, options.shift) if has_limit else np.zeros(2)
    history = (
        [*lineage.earlier, candidate] if lineage.is_release and len(lineage.earlier) > 1 else []
    )
    return GateResult(
        **vars(judged.speed),
        dataset=scope.dataset,
        measure=scope.measure,
        baseline=RECENT if window else lineage.baseline,
        candidate=candidate,
        alpha=options.alpha,
        max_slowdown=options.max_slowdown,
        min_time=pair.floor,
        raised_times=pair.raised,
        baseline_charged_runs=pair.charged[0],
        candidate_charged_runs=pair.charged[1],
        verdict=verdict,
        reasons=failing or doubts,
        exits_with_failure=verdict == "fail"
        or (verdict == "inconclusive" and consequence == "fail"),
        n=len(pair.rows),
        baseline_solved=int(pair.solved[:, 0].sum()),
        candidate_solved=int(pair.solved[:, 1].sum()),
        sgm_ratio=float(means[1] / means[0]) if means[0] else None,
        newly_unsolved=_names(scope, pair.lost),
        newly_solved=_names(scope, pair.gained),
        unsolved_p_value=timing.mcnemar(len(pair.lost), len(pair.gained)),
        not_run=_names(scope, pair.rows[pair.unfinished]),
        only_candidate=_names(scope, pair.only_candidate),
        most_slowed=_most_slowed(pair, scope),
        wrong=[answer.instance for answer in answers.wrong],
        wrong_answers=answers.wrong,
        answers_checked=answers.checked,
        answers_unchecked=answers.unchecked,
        instances_needed=None if failing else judged.instances_needed(doubts),
        first=history[0] if history else None,
        history=_history(judged, history) if history else [],
        scale=options.scale,
        window=window,
        total_ratio=judged.totals[1] / judged.totals[0] if is_ratio and judged.totals[0] else None,
        more_crashes=judged.crashes[0],
        fewer_crashes=judged.crashes[1],
        new_crashes=_names(scope, pair.new_crashes),
        left_zero=judged.zeros[0],
        reached_zero=judged.zeros[1],
        borderline=_names(scope, judged.borderline),
        classes=judged.classes,
        fallback=fallback,
        machine_noise=noise.sd,
        observed_noise=observed.sd if observed and observed.is_evident and is_overlooked else None,
        decidable=judged.decidable,
        pair=pair,
    )


def run(options: GateOptions, study: Study) -> list[GateResult]:
    return study.for_each(
        options, [gated_measure(options, study)], partial(_result, options, study)
    )


def _suggest(study: Study) -> Iterator[GateOptions]:
    names = study.data.algorithms
    # Plain numbers may be settings as well as releases, and a gate can fail a build.
    are_versions = len(names) > 1 and are_releases(names) and all(map(is_plain_version, names))
    is_in_order = not study.spec.algorithms or names == naturally(names)
    if study.flags or (study.spec.limited_measure and are_versions and is_in_order):
        yield GateOptions()


ANALYSIS = Analysis(
    options=GateOptions,
    result=GateResult,
    run=run,
    findings=gate_findings.findings,
    exhibits=Exhibits(
        main=("times",), others=("wrong", "slowed", "changes", "classes", "history", "drift")
    ),
    present=exhibits.present,
    checks=gate_findings.checks,
    at_a_glance=exhibits.at_a_glance,
    default=Default(30, _suggest),
    spans_builds=True,
)
