"""Recomputing a report's results from what it carries."""

import json
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from reportgen.analyses.registry import KINDS
from reportgen.data.summary import Provenance
from reportgen.engine.environment import FILE_KEYS, Environment
from reportgen.engine.running import Evaluation, evaluate, located
from reportgen.errors import ReportgenError, fault
from reportgen.ingest.load import load
from reportgen.readers.files import Memory
from reportgen.spec.options import Options
from reportgen.spec.whole import as_content
from reportgen.spec.yaml_file import Positions
from reportgen.spec_file import Spec, parse_spec
from reportgen.verify.opening import OpenedReport
from reportgen.verify.plugins import RecordedPlugins
from reportgen.verify.values import rounded_as_stated
from reportgen.writers import embedding

INPUTS = (embedding.SPEC, embedding.DATA, embedding.FACTS)
_DAMAGE = (KeyError, IndexError, TypeError, ValueError, AttributeError, RecursionError)


@dataclass(frozen=True)
class Recomputed:
    stated: dict[str, Any]  # the report's results.json
    evaluation: Evaluation
    environment: Environment


def safe_spec(report: OpenedReport) -> tuple[Spec, Positions]:
    """Returns the spec, provided that it names no file but the report's own."""
    if not {embedding.SPEC, embedding.DATA} <= set(report.files):
        raise ReportgenError(f"{embedding.SPEC} or {embedding.DATA} was removed from the report.")
    kinds = RecordedPlugins(report.manifest.plugins).kinds
    spec, positions = parse_spec(report.files[embedding.SPEC], embedding.SPEC, kinds)
    named = {key: value for key, value in as_content(spec).items() if key in FILE_KEYS}
    has_facts = embedding.FACTS in report.files
    if named not in (embedding.file_keys(has_facts, has_traces) for has_traces in (False, True)):
        cause = "names files that are not the report's own. It is refused."
        raise fault(embedding.SPEC, None, cause)
    return spec, positions


def _stated(report: OpenedReport) -> tuple[dict[str, Any], Provenance, Environment]:
    try:
        content = json.loads(report.files[embedding.RESULTS])
        json.dumps(content, ensure_ascii=False).encode()  # refuses half a surrogate pair
        provenance = TypeAdapter(Provenance).validate_python(content["provenance"])
        environment = TypeAdapter(Environment).validate_python(content["colophon"])
    except _DAMAGE:
        raise ReportgenError(f"{embedding.RESULTS} is missing or damaged.") from None
    if not set(environment.file_keys) <= set(FILE_KEYS):
        raise ReportgenError(f"{embedding.RESULTS} would make the appendix show another spec.")
    return content, provenance, environment


def _shown_options(name: str, analysis: dict[str, Any]) -> dict[str, Any]:
    """Format 1 does not record the options of default analyses, but their results show them."""
    kind, results = analysis["kind"], analysis["results"]
    shown = {
        "hypotheses": [r.get("hypothesis") for r in results],
        "measures": [m for r in results for m in r.get("measures") or [r.get("measure")]],
        "of": [source.get("analysis") for r in results for source in r.get("relations", [])]
        + [r.get("of") for r in results],
    }
    known = KINDS[kind].options.model_fields
    given = {key: list(dict.fromkeys(filter(None, shown[key]))) for key in shown if key in known}
    named = {"kind": kind} if name == kind else {"kind": kind, "id": name}
    return named | {key: value for key, value in given.items() if value}


def _resolved(report: OpenedReport, stated: dict[str, Any], spec: Spec) -> list[Options]:
    """Returns the default analyses of the release that wrote the report."""
    try:
        entries = report.manifest.analyses or [
            _shown_options(*a) for a in stated["analyses"].items()
        ]
        return list(Spec.model_validate(as_content(spec) | {"analyses": entries}).analyses or [])
    except _DAMAGE:
        cause = "it lists analyses or options that this release does not know."
        raise ReportgenError(f"{cause} Upgrade reportgen, or ask for it again.") from None


def recompute(report: OpenedReport, is_ours: bool) -> Recomputed:
    spec, positions = safe_spec(report)
    stated, provenance, environment = _stated(report)
    resolved = None if is_ours or spec.analyses else _resolved(report, stated, spec)
    flags, kinds = report.manifest.flags, RecordedPlugins(report.manifest.plugins).kinds
    with located(positions):
        data = load(spec, Memory(report.files)).data
        evaluation = evaluate(spec, data, provenance, kinds, flags=flags, resolved=resolved)
    return Recomputed(stated, evaluation, environment)


def with_stated_rounding(recomputed: Recomputed) -> Evaluation:
    evaluation, stated = recomputed.evaluation, recomputed.stated.get("analyses")
    outcomes = dict(evaluation.study.outcomes)
    for name, outcome in outcomes.items():
        if isinstance(stated, dict) and isinstance(stated.get(name), dict):
            results = rounded_as_stated(list(outcome.results), stated[name].get("results"))
            outcomes[name] = replace(outcome, results=results)
    return replace(evaluation, study=replace(evaluation.study, outcomes=outcomes))
