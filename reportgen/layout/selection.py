"""Which findings stand on page one, and which caveats concern the whole study."""

from collections import defaultdict
from collections.abc import Iterator

from reportgen.data import pitfalls
from reportgen.engine.findings import Finding, Mention, Priority, Statement
from reportgen.engine.running import Evaluation


def disagreements(evaluation: Evaluation) -> Iterator[tuple[str, str, Finding]]:
    """Each with the names of its two analyses."""
    by_pair = defaultdict(list)
    for found in evaluation.disagreements:
        by_pair[found.first, found.second].append(found)
    for (first, second), found_all in by_pair.items():
        statement = Statement("disagreement", Mention(first), Mention(second), found_all)
        yield first, second, Finding(statement, Priority.CONTRADICTION)


def for_page_one(evaluation: Evaluation) -> list[Finding]:
    """In order. The other findings of the analyses open their own sections."""
    study = evaluation.study
    aside = {name for name, one in study.outcomes.items() if one.analysis.set_aside(one, study)}
    findings = [one for one in evaluation.findings if one.analysis not in aside]
    led = {measure for one in findings if one.priority is Priority.LEAD for measure in one.measures}
    chosen = [
        one
        for one in findings
        if one.priority <= Priority.CONTRADICTION
        or (one.priority is not Priority.ASIDE and not (led and led.issuperset(one.measures)))
    ]
    chosen.sort(key=lambda finding: finding.priority)
    names = {finding.analysis for finding in chosen}
    return chosen + [one for *both, one in disagreements(evaluation) if names.issuperset(both)]


def general_caveats(evaluation: Evaluation) -> list[Statement]:
    data = evaluation.study.data
    caveats = [Statement("caveats", evaluation.study.provenance)]
    for measure in evaluation.spec.measures:
        for macro, find in (
            ("unequal_runs", pitfalls.unequal_runs),
            ("rounding_noise", pitfalls.rounding_noise),
            ("lone_values", pitfalls.lone_values),
        ):
            if found := find(data, measure):
                caveats.append(Statement(macro, measure, found))
    if role := pitfalls.role_named_like_folds(data):
        caveats.append(Statement("overlapping_samples", role))
    resampled, outcomes = evaluation.spec.resampled, evaluation.study.outcomes
    others = [
        Mention(name) for name, one in outcomes.items() if not one.analysis.allows_for_overlap
    ]
    if resampled and resampled.role == "instance" and others:
        caveats.append(Statement("these_data_alone", others))
    return caveats
