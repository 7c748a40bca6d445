"""What a history says on page one and to a CI system."""

from collections.abc import Iterator

from reportgen.analyses.releases.history_model import HistoryOptions, HistoryResult, Regression
from reportgen.engine.analysis import Outcome
from reportgen.engine.checks import Check
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.study import Study

_MOST_OPEN, _MOST_TOLERATED = 3, 2  # on page one


def _is_large(ratio: float | None, result: HistoryResult) -> bool:
    return ratio is not None and max(ratio, 1 / ratio) > 1 + result.max_slowdown


def _description(one: Regression, result: HistoryResult) -> list[Statement]:
    if one.kind != "slower":
        cause = "absent" if one.kind == "absent" else "unsolved"
        if one.kind == "unsolved" and one.crashes in (0, len(one.instances)):
            cause = "crashing" if one.crashes else "timing_out"
        sentences = [Statement("lost", one, result, cause)]
        if one.stopped_machine:
            sentences.append(Statement("stopped_machine", one))
        elif len(one.instances) > 1:
            sentences.append(Statement("lost_names", one))
        elif one.before is not None:
            sentences.append(Statement("value_before", one, result))
        return sentences
    if one.zeros or _is_large(one.ratio, result):
        sentences = [Statement("regression" if one.state == "open" else "slowed", one, result)]
    else:
        sentences = [Statement("adds_up", one, result)]
    if one.now is not None:
        macro = "own_values" if one.back_at is None else "values_back"
        sentences.append(Statement(macro, one, result))
    elif len(one.instances) > 1:
        sentences.append(Statement("worst_names", one))
    if one.earliest != one.latest and not one.until:
        alone = Statement("uncertain_place_alone", one, result)
        sentences.append(Statement("uncertain_place", one, alone=alone))
    return sentences


def _consequence(one: Regression, result: HistoryResult) -> Statement:
    case = "branch" if result.pull_request else "fails" if result.fails else "reported"
    return Statement("consequence", one, result, case)


def _open_findings(result: HistoryResult) -> Iterator[Finding]:
    """The worst regression comes with what follows from them all."""
    for rank, one in enumerate(result.worst[:_MOST_OPEN]):
        statement = Statement("next_regression") if rank else Statement("regressions", result)
        sentences = _description(one, result)
        sentences.insert(2, Statement("open_too") if rank else _consequence(one, result))
        yield Finding(statement, Priority.DECISION, result.keys, sentences=sentences)


def _summary(result: HistoryResult) -> list[Statement]:
    if result.noise is None:
        return [Statement("too_short", result)]
    sentences = [Statement("some_open" if result.open else "none_open", result)]
    closed = [
        one
        for one in result.regressions
        if one.state != "open"
        and not one.is_notable
        and (one.zeros or _is_large(one.ratio, result))
    ]
    large = [one for one in result.movements if _is_large(one.ratio, result)]
    if closed:
        sentences.append(Statement("latest_regression", closed[-1], result))
    # A step for the worse is told as a regression, with the instances that took it.
    listed = {
        build for one in result.regressions for build in (one.earliest, one.build, one.latest)
    }
    if large and large[-1].state in ("improvement", "tolerated") and large[-1].build not in listed:
        sentences.append(Statement("latest_change", large[-1], result))
    elif not (large or result.regressions):
        sentences.append(Statement("no_change", result))
    return sentences


def findings(outcome: Outcome[HistoryOptions, HistoryResult], study: Study) -> Iterator[Finding]:
    for result in outcome.results:
        yield from _open_findings(result)
        caveats = [Statement("unmatched_caveat", result)] if result.unmatched else []
        # Beside open regressions, the summary says nothing new but for its caveats.
        has_caveats = caveats or result.without_level
        yield Finding(
            Statement("finding", result),
            Priority.ASIDE if result.open and not has_caveats else Priority.QUESTION,
            result.keys,
            (result.measure,),
            caveats,
            Statement("caveats", result),
            sentences=_summary(result),
        )
        notable = sorted((r for r in result.regressions if r.is_notable), key=lambda r: -r.weight)
        for one in notable[:_MOST_TOLERATED]:
            why = "near_limit" if one.kind == "unsolved" else "within_margin"
            if one.kind == "slower" and outcome.options.max_instance_slowdown is None:
                why = "no_margin"
            if not one.is_from_held:
                why = "not_held"
            sentences = _description(one, result)
            sentences.insert(2, Statement("tolerance", why))
            yield Finding(
                Statement("tolerated"), Priority.QUESTION, result.keys, sentences=sentences
            )


def checks(outcome: Outcome[HistoryOptions, HistoryResult], study: Study) -> Iterator[Check]:
    for result in outcome.results:
        name = ", ".join([outcome.name, *result.keys])
        for one in result.worst:
            statement, *details = _description(one, result)
            subject = f", class {one.class_}" if one.class_ else ""
            yield Check(
                name=f"{name}, {one.build}{subject}"
                + ("" if one.kind == "slower" else f", {one.kind}"),
                verdict="fail" if result.fails else "inconclusive",
                fails=result.fails,
                statement=statement,
                details=[*details, _consequence(one, result)],
                figures=Statement(
                    "figures" if one.kind == "slower" else "lost_figures", one, result
                ),
            )
        if not result.open:
            yield Check(
                name=name,
                verdict="pass" if result.noise else "inconclusive",
                fails=False,
                statement=_summary(result)[0],
                figures=Statement("figures", None, result),
            )
