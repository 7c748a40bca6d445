"""Checks of the keys that describe the data: sources, roles and measures."""

from typing import Any

from reportgen.errors import KeyPath, suggestion
from reportgen.names import fold
from reportgen.spec.content import Content, Faults, entries, mapping, names_in, repeats, unknown
from reportgen.spec.sources import (
    BUDGET,
    CAPTURE,
    CLUSTER,
    FACT_ROLES,
    KEY_ROLES,
    MACHINE,
    NAMED_FACT_ROLES,
    ROLES,
)


def _captures(path: KeyPath, value: Any, allowed: tuple[str, ...]) -> Faults:
    for pattern in names_in(value):
        roles = CAPTURE.findall(pattern)
        for role in roles:
            if role not in allowed:
                yield path, f"{{{role}}} cannot be captured here. {suggestion(role, allowed)}"


def _source_faults(content: Content, measures: list[str]) -> Faults:
    in_results = [*ROLES, BUDGET, MACHINE, *NAMED_FACT_ROLES, *measures]
    sources = [(*entry, in_results) for entry in entries(content, "results", "path")]
    facts = mapping(content.get("instances"))
    sources.append((("instances",), facts, ["dataset", "instance", *FACT_ROLES, *NAMED_FACT_ROLES]))
    over = mapping(content.get("tuning")).get("over")
    parameters = [*names_in(content.get("factors")), *names_in(over)]
    constant = (*(role for role in ROLES if role != "value"), MACHINE, *parameters)
    for path, source, roles in sources:
        yield from unknown(path, source, "columns", "role or measure", roles)
        yield from unknown(path, source, "set", "role", list(constant))
        yield from _captures((*path, "path"), source.get("path"), constant)
        for role, headers in mapping(source.get("columns")).items():
            per_run = role in (*measures, "value", "status", "limit", BUDGET)
            allowed = (*KEY_ROLES, *(["measure"] if role == "value" else [])) if per_run else ()
            yield from _captures((*path, "columns", role), headers, allowed)
    yield from _captures(("instances", "name"), facts.get("name"), (*FACT_ROLES, CLUSTER))


def _measure_faults(content: Content, measures: list[str]) -> Faults:
    limited = []
    for name, measure in mapping(content.get("measures")).items():
        if fold(name) in ROLES:
            yield (
                ("measures", name),
                f"{name!r} is the name of a role, so no measure may take it. Rename the measure, "
                f"and read it with `columns: {{new_name: {name}}}`.",
            )
        if mapping(measure).get("limit") is not None:
            limited.append(name)
    for name in limited[1:]:
        yield ("measures", name, "limit"), f"{limited[0]!r} has the limit already. Keep one."
    yield from unknown((), content, "optimum_of", "measure", measures)


def _design_faults(content: Content, measures: list[str]) -> Faults:
    tuning = mapping(content.get("tuning"))
    yield from unknown(("tuning",), tuning, "by", "measure", measures)
    headers: list[tuple[KeyPath, Any]] = [
        (("factors",), content.get("factors")),
        (("tuning", "over"), tuning.get("over")),
    ]
    yield from repeats(headers, "the column", "Name it once, in `factors` or in `tuning`.")
    for path, value in headers:
        for header in set(names_in(value)) & set(measures):
            yield path, f"{header!r} is a measure. Name the columns that hold parameters."


def data_faults(content: Content, measures: list[str]) -> Faults:
    yield from _measure_faults(content, measures)
    yield from _source_faults(content, measures)
    yield from _design_faults(content, measures)
