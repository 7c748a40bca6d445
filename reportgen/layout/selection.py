"""Which findings stand on page one, and which caveats concern the whole study."""

from collections import defaultdict
from collections.abc import Iterator

from reportgen.engine.findings import Finding, Mention, Priority, Statement
from reportgen.engine.running import Evaluation


def _disagreements(evaluation: Evaluation) -> Iterator[Finding]:
    by_pair = defaultdict(list)
    for found in evaluation.disagreements:
        by_pair[found.first, found.second].append(found)
    for (first, second), found_all in by_pair.items():
        statement = Statement("disagreement", Mention(first), Mention(second), found_all)
        yield Finding(statement, Priority.CONTRADICTION)


def for_page_one(evaluation: Evaluation) -> list[Finding]:
    """In order. The other findings of the analyses open their own sections."""
    findings = [*evaluation.findings, *_disagreements(evaluation)]
    return sorted(findings, key=lambda finding: finding.priority is not Priority.DECISION)


def general_caveats(evaluation: Evaluation) -> list[Statement]:
    return [Statement("caveats", evaluation.study.provenance)]
