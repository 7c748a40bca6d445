"""Which algorithms are builds of one product, and which two a gate compares."""

import re
from dataclasses import dataclass

from reportgen.analyses.releases.gate_model import GateOptions
from reportgen.analyses.releases.timeline import build_called
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, listing, require
from reportgen.release_names import release_line
from reportgen.spec.options import TimeOptions

RECENT = "recent"
_DAY_AND_HASH = re.compile(r"(\D*\d{4}-?\d\d-?\d\d)[-_.+ ]g?[\da-f]{7,40}", re.IGNORECASE)


@dataclass(frozen=True)
class Lineage:
    baseline: str
    candidate: str
    is_recent: bool
    earlier: list[str]  # the builds before the candidate, oldest first; none without an order
    is_release: bool  # whether the candidate belongs to the history


def gated_measure(options: TimeOptions, study: Study) -> str:
    measures = list(study.spec.measures)
    if name := options.measure or study.spec.limited_measure:
        return name
    if len(measures) > 1:
        raise Unsuitable(
            f"cannot tell which of {listing(measures)} to judge", "Name one in `measure`."
        )
    return measures[0]


def builds_in_order(options: TimeOptions, scope: Scope) -> list[str]:
    listed = options.algorithms or (scope.algorithms if scope.data.spec.algorithms else None)
    return listed or release_line(scope.algorithms)


def refuse_builds_of_one_day(names: list[str]) -> None:
    days: dict[str, str] = {}
    for name in names:
        if (match := _DAY_AND_HASH.fullmatch(name)) and days.setdefault(match[1], name) != name:
            raise Unsuitable(
                f"{days[match[1]]!r} and {name!r} are of the same day, and their hashes give no "
                "order",
                "Add the time to the names, as in 2026-03-01T0230_ab12cd3, or list `algorithms`, "
                "oldest first.",
            )


def resolve(options: GateOptions, scope: Scope) -> Lineage:
    names, line = scope.algorithms, builds_in_order(options, scope)
    require(len(names), 2, "releases", "Add the next release's results")
    relative = {"previous", "latest"} & {options.baseline, options.candidate}
    if clash := relative & set(names):
        raise Unsuitable(
            f"{listing(sorted(clash))} is both a keyword and an algorithm", "Rename it."
        )
    is_recent = options.baseline == RECENT and RECENT not in names
    old = build_called(options.baseline, names, "baseline") or options.baseline
    new = build_called(options.candidate, names, "candidate") or options.candidate
    others = set(names) - set(line) - {old}
    if (options.candidate in relative and others) or ((relative or is_recent) and not line):
        refuse_builds_of_one_day(names)
        raise Unsuitable(
            f"cannot tell which of {listing(names)} is the latest: they are not versions or dates "
            "(year first) of one product",
            "Name `baseline` and `candidate`, or list `algorithms`, oldest first.",
        )
    candidate = {"latest": line[-1:], "previous": line[-2:]}.get(new, [new])[0]
    earlier = line[: line.index(candidate)] if candidate in line else line
    keywords = {"latest": line[-1:], "previous": earlier[-1:] or [candidate]}
    baseline = keywords.get("previous" if is_recent else old, [old])[0]
    if baseline == candidate or not {baseline, candidate} <= set(names):
        raise Unsuitable(
            f"needs two different releases among {listing(names)}, and has {baseline!r} and "
            f"{candidate!r}",
            "Correct `baseline` or `candidate`.",
        )
    return Lineage(baseline, candidate, is_recent, earlier, candidate in line)
