"""Whether a release passes against its baseline, and how the releases have drifted."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from reportgen.analyses.releases import exhibits, gate_findings
from reportgen.analyses.releases.answers import check_answers
from reportgen.analyses.releases.baseline import MOST_EARLIER, Baseline
from reportgen.analyses.releases.builds import Builds, Side
from reportgen.analyses.releases.chance import is_beyond_chance, slow_instances
from reportgen.analyses.releases.gate_model import (
    Change,
    Fallback,
    GateOptions,
    GateResult,
    Release,
    Step,
)
from reportgen.analyses.releases.guards import Judgement
from reportgen.analyses.releases.lineage import RECENT, builds_in_order, gated_measure, resolve
from reportgen.analyses.releases.outages import losses
from reportgen.analyses.releases.pairs import ReleasePair, pair_up
from reportgen.analyses.releases.timeline import Timeline, knowledge
from reportgen.document.builder import Exhibits
from reportgen.engine.analysis import Analysis, Default
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.names import naturally
from reportgen.release_names import are_releases, is_dated, is_plain_version
from reportgen.stats import timing
from reportgen.stats.common import Array, tied
from reportgen.stats.machine import MachineNoise, estimate_noise

_MOST_SLOWED = 10
_NEVER_ACCEPTED = {"wrong_answer", "incomplete", "cut_off"}


def _names(scope: Scope, rows: Array) -> list[str]:
    return [scope.instance(row) for row in rows]


def _verdict(failing: list[str], doubts: list[str]) -> timing.GateVerdict:
    return "fail" if failing else "inconclusive" if doubts else "pass"


def _observed_noise(baseline: Baseline) -> MachineNoise | None:
    builds, options = baseline.builds, baseline.options
    values = builds.solved_values(baseline.here[-MOST_EARLIER:])
    if options.scale == "ratio":
        values = np.log(
            np.maximum(values, options.min_time or timing.floor_of(values, builds.is_exact))
        )
    return estimate_noise(values)


def _against(main: Judgement, old: Side, new: Side, among: Array) -> Judgement:
    pair = pair_up(old, new, main.options.min_time, main.pair.is_ratio, main.builds.is_exact, among)
    return replace(main, pair=pair, window=1)


def _fallback(main: Judgement, baseline: Baseline, new: Side, before: str, lost: int) -> Fallback:
    old = main.builds.side(before)
    judged = _against(main, old, new, (new.reported > 0) & baseline.answers_for(old, new))
    failing, doubts = judged.reasons()
    return Fallback(
        **vars(judged.speed),
        build=before,
        lost_by_baseline=lost,
        verdict=_verdict(failing, doubts),
        reasons=failing or doubts,
        newly_unsolved=_names(main.builds.scope, judged.pair.lost),
    )


def _history(main: Judgement, names: list[str], retired: Array) -> list[Release]:
    def step(old: Side, new: Side) -> Step:
        judged = _against(main, old, new, ~retired | (new.reported > 0))
        lost, gained = len(judged.pair.lost), len(judged.pair.gained)
        return Step(
            **vars(judged.speed),
            newly_unsolved=lost,
            newly_solved=gained,
            reasons=judged.in_speed_and_count()[0],
            floor=judged.pair.floor if judged.pair.raised else None,
        )

    first, sides = main.builds.side(names[0]), itertools.pairwise(map(main.builds.side, names))
    return [
        Release(name, step(old, new), step(first, new))
        for name, (old, new) in zip(names[1:], sides, strict=True)
    ]


def _changes(pair: ReleasePair, scope: Scope, places: Array) -> list[Change]:
    """Describe these among the timed instances."""
    names = _names(scope, pair.rows[pair.timed][places[:_MOST_SLOWED]])
    return [
        Change(
            instance=name,
            baseline_time=old,
            candidate_time=new,
            ratio=new / old if pair.is_ratio and old else None,
        )
        for name, (old, new) in zip(names, pair.measured[places].tolist(), strict=False)
    ]


def _worsened(pair: ReleasePair, scope: Scope) -> Array:
    """Give the places of the timed instances that worsened, the worst first."""
    worse = np.where(tied(*pair.paired.T), 0, scope.sign * pair.changes)
    order = np.argsort(-(np.exp(worse) if pair.is_ratio else worse).round(12), kind="stable")
    return order[worse[order] > 0]


def _lost_before(baseline: Baseline, pair: ReleasePair) -> list[int]:
    lineage, options = baseline.lineage, baseline.options
    names = [*lineage.earlier[-MOST_EARLIER:], lineage.candidate]
    everywhere = replace(baseline.builds, machine=None)
    line = Timeline(everywhere, names, baseline.known, options.min_time, options.max_slowdown)
    found = losses(line, options.alpha, options.max_instance_slowdown)
    rows = {row for loss in found if loss.stands for row in loss.rows}
    return sorted(rows.difference(pair.rows[pair.solved[:, 0]].tolist()))


def _check_scale(options: GateOptions, builds: Builds) -> None:
    if options.scale == "ratio" and builds.lowest < 0:
        raise Unsuitable(
            f"a ratio needs values of 0 or more, but one is {builds.lowest:g}",
            "Use `scale: difference`.",
        )
    if options.scale == "difference" and options.max_instance_slowdown is not None:
        raise Unsuitable(
            "`max_instance_slowdown` is a ratio", "Remove it, or remove `scale: difference`."
        )


def _result(options: GateOptions, study: Study, scope: Scope) -> GateResult:
    lineage, is_ratio = resolve(options, scope), options.scale == "ratio"
    candidate, known = lineage.candidate, knowledge(scope, builds_in_order(options, scope))
    builds = Builds(study, scope, options.shift).on_the_machine_of(candidate)
    _check_scale(options, builds)
    baseline, new = Baseline(builds, lineage, options, known), builds.side(candidate)
    window, anchor = baseline.window, baseline.anchor
    among = baseline.answers_for(baseline.side, new)
    is_ran = baseline.side.reported > 0
    # A pull request that answers for nothing is still shown, with all that it shares.
    is_all_inherited = not lineage.is_release and not among[is_ran].any()
    among = among | (is_all_inherited & ~known.retired)
    pair = pair_up(baseline.side, new, options.min_time, is_ratio, builds.is_exact, among)
    # A history may outlive the last benchmark of one of its measures.
    is_unmeasured = not is_ran.any() and builds.of(scope.data.run_counts, [anchor]).any()
    if not is_unmeasured:
        require(len(pair.rows), 1, f"instance that the baseline {anchor!r} ran")
    observed, wanted = _observed_noise(baseline), options.machine_noise
    noise = MachineNoise(wanted if isinstance(wanted, float) else 0.0)
    if observed and (wanted == "history" or (wanted is None and window)):
        noise = observed
    is_overlooked = wanted is None and not window and all(map(is_dated, lineage.earlier))
    judged = Judgement(pair, builds, options, noise, len(window) or 1)
    failing, doubts = ([], ["inherited"]) if is_all_inherited else judged.reasons()
    if is_unmeasured:
        failing, doubts = [], ["unmeasured"]
    if "slower" in failing and not is_beyond_chance(pair, baseline):
        failing.remove("slower")
        doubts.insert(0, "not_clear")
    if "too_few_timed" in doubts and pair.elsewhere.any():
        doubts[doubts.index("too_few_timed")] = "new_machine"
    worsened, (is_slow, is_failing) = _worsened(pair, scope), slow_instances(pair, baseline, new)
    slow = worsened[is_slow[worsened]]
    slow = slow[np.argsort(~is_failing[slow], kind="stable")]
    answers = check_answers(scope, [anchor, candidate], options.objective, options.tolerance)
    fallback = (
        _fallback(judged, baseline, new, *baseline.damage)
        if baseline.damage and not window and not is_all_inherited
        else None
    )
    is_cut_off = candidate in study.provenance.maybe_cut_off
    for found, reason, applies in (
        (failing, "wrong_answer", answers.wrong),
        (failing, "slow_instance", is_failing.any()),
        (failing, "damaged_baseline", fallback and fallback.verdict == "fail"),
        (doubts, "damaged_baseline", fallback and fallback.verdict == "inconclusive"),
        (doubts, "slower_instance", len(slow) and options.max_instance_slowdown is not None),
        (doubts, "unchecked", answers.unchecked and not answers.checked),
        (doubts, "incomplete", pair.unfinished.any()),
        (doubts, "cut_off", is_cut_off),
    ):
        if applies:
            found.append(reason)
    waived = []
    if candidate in known.accepted:
        waived = [one for one in failing or doubts if one not in _NEVER_ACCEPTED]
        failing, doubts = ([r for r in each if r in _NEVER_ACCEPTED] for each in (failing, doubts))
    verdict, consequence = _verdict(failing, doubts), options.on_inconclusive
    if is_cut_off or pair.unfinished.any():
        consequence = options.on_incomplete or consequence
    has_limit = scope.measure == study.spec.limited_measure and not pair.elsewhere.any()
    means = timing.shifted_geometric_mean(pair.times, options.shift) if has_limit else np.zeros(2)
    line = [name for name in lineage.earlier if name not in known.too_old]
    history = [*line, candidate] if lineage.is_release and len(line) > 1 else []
    speed, timed = judged.speed, pair.rows[pair.timed]
    return GateResult(
        **vars(speed),
        dataset=scope.dataset,
        measure=scope.measure,
        baseline=RECENT if window else baseline.name,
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
        most_slowed=_changes(pair, scope, worsened),
        wrong=[answer.instance for answer in answers.wrong],
        wrong_answers=answers.wrong,
        answers_checked=answers.checked,
        answers_unchecked=answers.unchecked,
        instances_needed=None if failing else judged.instances_needed(doubts),
        first=history[0] if history else None,
        history=_history(judged, history, known.retired) if history else [],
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
        change=None if speed.ratio is None else speed.ratio - 1,
        change_interval=speed.interval and (speed.interval[0] - 1, speed.interval[1] - 1),
        solved_change=len(pair.gained) - len(pair.lost),
        slow_instances=_names(scope, timed[slow]),
        failing_instances=_names(scope, timed[slow[is_failing[slow]]]),
        slow_changes=_changes(pair, scope, slow),
        waived=waived,
        may_be_cut_off=is_cut_off,
        on_other_machines=int(pair.elsewhere.sum()),
        lost_before=[scope.instance(row) for row in _lost_before(baseline, pair)],
        pair=pair,
        is_baseline_adjusted=baseline.is_adjusted,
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
