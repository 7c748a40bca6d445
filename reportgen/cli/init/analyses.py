"""The analyses to write out, where the defaults are not what these data call for."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from reportgen import limits
from reportgen.analyses.paired.result import ComparisonResult
from reportgen.analyses.registry import KINDS
from reportgen.cli.init.reading import Reading
from reportgen.cli.init.vocabulary import words
from reportgen.data.observations import Observations
from reportgen.data.statuses import is_timeout
from reportgen.engine.running import evaluate
from reportgen.engine.study import Study
from reportgen.errors import ReportgenError
from reportgen.ingest.load import Loaded
from reportgen.names import slug
from reportgen.release_names import are_releases, is_dated, is_dotted
from reportgen.spec.whole import WholeSpec

Entry = dict[str, Any]

_LEARNT = re.compile(r"\b(reward|return|score|success|acc|accuracy)")
_SLOWEST_INSTANCE = 0.25
_FEWEST_FOR_A_HISTORY = 8
_FEW_INSTANCES = range(3, 6)  # too few for a rank test to reach 0.05


def _guards(data: Observations, measure: str) -> Entry:
    """What the first gate watches besides its measure."""
    guards: Entry = {}
    objectives = [name for name in data.spec.measures if name in ("objective", "obj")]
    if objectives and measure not in objectives:
        guards["objective"] = objectives[0]
    crashes = data.count(~data.solved & ~data.status.where(is_timeout))
    return guards if crashes[:, :-1].any() else guards | {"max_new_crashes": 0}


def _recipe(reading: Reading, data: Observations) -> Iterator[Entry]:
    """A gate for each measure that is a ratio, and for nights a history beside it."""
    harness, spec = reading.files[0].table.harness, data.spec
    are_nights = all(map(is_dated, data.algorithms)) or bool(harness and harness.is_history)
    judged = [
        name
        for name in sorted(spec.measures, key=lambda name: not spec.is_time(name))
        if name not in ("objective", "obj") and not (data.runs.recorded[name] < 0).any()
    ]
    for at, name in enumerate(judged or spec.measures):
        shared: Entry = {"measure": name}
        if harness and harness.is_timing:
            shared["max_instance_slowdown"] = _SLOWEST_INSTANCE
        gate = {"kind": "release_gate"} | ({"id": f"gate-{slug(name)}"} if at else {}) | shared
        if are_nights:
            gate |= {"baseline": "recent", "on_incomplete": "fail"}
            gate |= {"borderline": 0.67} if name == spec.limited_measure else {}
        yield gate if at else gate | _guards(data, name)
        if are_nights or len(data.algorithms) >= _FEWEST_FOR_A_HISTORY:
            history = {"kind": "release_history"} | ({"id": f"history-{slug(name)}"} if at else {})
            yield history | shared | ({"fail_on_regression": True} if are_nights else {})
    if not are_nights:
        yield {"kind": "comparison"}
        if spec.limited_measure:
            yield {"kind": "runtime"}


def _for_experiments(reading: Reading, data: Observations) -> Iterator[Entry]:
    if data.spec.factors:
        yield {"kind": "factors"}
    name = next(iter(data.spec.measures))
    values, runs = data.runs.recorded[name], data.run_counts[data.run_counts > 0]
    is_seeded = any(column.hint.role == "run" for column in reading.roles["run"])
    is_learnt = _LEARNT.search(words(name)) or reading.keys.get("traces")
    if (
        is_seeded
        and is_learnt
        and runs.min() > 1
        and len(data.instances) > 2
        and len(np.unique(values[:1000])) > 2
    ):
        # Without reference scores, tasks on scales of their own are put on one by their range.
        tops = np.fmax.reduce(np.abs(data.scores(name).values), axis=1)
        is_mixed = np.nanmax(tops) > 10 * np.nanmin(tops) and np.isnan(data.facts.score_one).all()
        yield {"kind": "scores", "measures": [name]} | ({"normalise": "range"} if is_mixed else {})


def _defaults(study: Study) -> tuple[list[Entry], bool]:
    """The default analyses, with the options that suit the data, and whether any was added."""
    scales = {result.scale for result in study.results_of(ComparisonResult)}
    entries, is_changed = [], False
    for outcome in study.outcomes.values():
        added: Entry = {}
        if len(scales) == 1 and outcome.analysis.set_aside(outcome, study):
            added["transform"] = "log" if scales == {"ratio"} else "relative"
        if outcome.kind == "comparison" and len(study.data.instances) in _FEW_INSTANCES:
            added["test"] = "t"
        entries.append(
            {"kind": outcome.kind} | outcome.options.model_dump(exclude_unset=True) | added
        )
        is_changed |= bool(added)
    return entries, is_changed


def _suits(entry: Entry, spec: WholeSpec, loaded: Loaded) -> bool:
    options = KINDS[entry["kind"]].options.model_validate(entry)
    try:
        evaluate(
            spec.model_copy(update={"analyses": [options]}), loaded.data, loaded.provenance, KINDS
        )
    except ReportgenError:
        return False
    return True


def choose_analyses(reading: Reading, spec: WholeSpec, loaded: Loaded) -> list[Entry]:
    """None where the defaults are right. Each that is added has been tried on the data."""
    data = loaded.data
    names = data.algorithms
    is_named = any(column.hint.role == "build" for column in reading.roles["algorithm"])
    if (
        len(names) > 1
        and not spec.factors
        and are_releases(names)
        and (is_named or all(map(is_dotted, names)))
    ):
        return list(_recipe(reading, data))
    added = [entry for entry in _for_experiments(reading, data) if _suits(entry, spec, loaded)]
    if added and len(names) > limits.ALGORITHMS:
        return added
    defaults, is_changed = _defaults(evaluate(spec, data, loaded.provenance, KINDS).study)
    return [*defaults[:1], *added, *defaults[1:]] if added or is_changed else []
