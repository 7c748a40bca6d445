"""The JSON logs of Inspect."""

import math
from collections.abc import Iterator
from typing import Any

from reportgen.readers.content import Content
from reportgen.readers.harnesses.common import Record, no_results, understood
from reportgen.readers.harnesses.measurements import Measurement, Values, measured_table
from reportgen.readers.table import Harness, InputTable

NAME = "Inspect"
_NEWEST_VERSION = 2
# Correct, partly correct, incorrect and no answer, as Inspect's metrics count them.
_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


def _is_listing(content: Content) -> bool:
    """Recognises the index that an eval set keeps beside its logs."""
    return {"eval", "status"} <= content.fields(0) or {"eval_set_id", "tasks"} <= content.fields()


def recognises(content: Content) -> bool:
    described = content.fields("eval")
    return ("task" in described and bool(described & {"run_id", "task_id"})) or (
        _is_listing(content) and not content.is_json_list()
    )


def _number(value: Any) -> float | None:
    if isinstance(value, str):
        value = _GRADES.get(value, _WORDS.get(value.lower(), value))
    try:
        return float(value) if math.isfinite(float(value)) else None
    except (TypeError, ValueError):
        return None


def _scores(sample: Record) -> Values:
    """A scorer that gives several values has a column `scorer.key` for each."""
    scores = sample.get("scores") or ({"score": sample["score"]} if sample.get("score") else {})
    values = Values()
    for scorer, score in scores.items():
        if isinstance(score["value"], dict):
            values |= {f"{scorer}.{key}": _number(one) for key, one in score["value"].items()}
        else:
            values[scorer] = _number(score["value"])
    return values


def _samples(content: Content, log: Record) -> Iterator[Measurement]:
    scores = list(map(_scores, log["samples"]))
    scorers = dict.fromkeys(name for one in scores for name in one if one[name] is not None)
    main = next(iter(scorers), "")
    if len(scores) < (total := (log.get("results") or {}).get("completed_samples", 0)):
        content.origin.warn(f"This log holds only {len(scores):,} of its {total:,} samples.")
    if len(scorers) > 1:
        content.origin.guess(f"Of its {len(scorers)} scores, took {main!r} for `score`.")
    for sample, own in zip(log["samples"], scores, strict=True):
        values = {"score": own.get(main)} | dict.fromkeys(scorers) | own
        usage = (sample.get("model_usage") or {}).values()
        values["tokens"] = float(sum(one["total_tokens"] for one in usage)) if usage else None
        values["duration"] = _number(sample.get("total_time"))
        status = "error" if sample.get("error") and values["score"] is None else "ok"
        roles = {"dataset": log["eval"]["task"], "run": sample.get("epoch", 1)}
        yield Measurement(str(sample["id"]), values, status=status, roles=roles)


def _task(log: Record) -> Measurement:
    """A log without samples has only the metrics of the whole task."""
    metrics = log["results"]["scores"][0]["metrics"]
    values = {name: _number(metric["value"]) for name, metric in metrics.items()}
    main = next(
        value for name, value in [*values.items(), ("", None)] if not name.startswith("std")
    )
    return Measurement(log["eval"]["task"], {"score": main} | values)


def read(content: Content) -> InputTable:
    if _is_listing(content):
        raise no_results(content, NAME, "Name the logs themselves.")
    with understood(content, NAME):
        log = content.json()
        if log.get("version", 1) > _NEWEST_VERSION:
            raise ValueError(f"its format has the version {log['version']}")
        if not (log.get("samples") or log.get("results")):
            message = (
                f"this log of {NAME} has the status {log['status']!r} and no results. Remove it."
            )
            raise content.origin.fault(None, message)
        if log["status"] != "success":
            content.origin.warn(
                f"This log has the status {log['status']!r}, so it may lack samples."
            )
        every = list(_samples(content, log)) if log.get("samples") else [_task(log)]
        model = str(log["eval"]["model"])
        harness = Harness(NAME, model, directions={"score": "maximize"}, names_algorithm=True)
        return measured_table(content, every, harness)
