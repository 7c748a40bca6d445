"""The facts about each instance, from columns, a file of facts or its name."""

import numpy as np
import pandas as pd

from reportgen.data.labels import Labels
from reportgen.data.runs import BEST_KNOWN, STANDING, Facts, Runs
from reportgen.errors import SpecError, listing
from reportgen.ingest.batches import FactBatch
from reportgen.names import likeness
from reportgen.readers.patterns import Pattern
from reportgen.spec.sources import CLUSTER, InstanceFacts
from reportgen.stats.common import Array, tied


def _lookup(names: list[str], labels: Labels) -> Array:
    wanted = pd.Index(labels.names, dtype=object)
    return pd.Index(names, dtype=object).get_indexer(wanted)[labels.codes]


def matches(runs: Runs, batch: FactBatch) -> tuple[Array, Array]:
    """Returns rows of the batch, and the instances that they describe."""
    theirs = pd.DataFrame({"name": _lookup(runs.instances.names, batch.keys["instance"])})
    ours = pd.DataFrame({"name": runs.instances.codes})
    if "dataset" in batch.keys and runs.datasets.names != [""]:
        theirs["dataset"] = _lookup(runs.datasets.names, batch.keys["dataset"])
        ours["dataset"] = runs.datasets.codes
    joined = theirs.reset_index(names="row").merge(ours.reset_index(names="instance"))
    return joined["row"].to_numpy(), joined["instance"].to_numpy()


def _record(
    known: Array, role: str, runs: Runs, batch: FactBatch, pairs: tuple[Array, Array]
) -> None:
    column = batch.facts[role]
    is_text = isinstance(column, Labels)
    values = np.array(column.names, object)[column.codes] if isinstance(column, Labels) else column
    rows, instances = pairs
    given = values[rows] != "" if is_text else ~np.isnan(values[rows])
    rows, instances, values = rows[given], instances[given], values[rows[given]]
    fresh = known[instances] == "" if is_text else np.isnan(known[instances])
    known[instances[fresh][::-1]] = values[fresh][::-1]
    differs = known[instances] != values if is_text else ~tied(known[instances], values)
    if differs.any():
        at = int(differs.argmax())
        raise batch.origin.fault(
            batch.lines[rows[at]],
            f"the {role} of instance {runs.instances[instances[at]]!r} is {values[at]} here, but "
            f"{known[instances[at]]} elsewhere. Make them agree; or, if this column is not the "
            "instance's, list it under `ignore`.",
        )


def _warn_of_unmatched(runs: Runs, batch: FactBatch, matched: Array) -> None:
    lacking = np.setdiff1d(np.arange(len(runs.instances)), matched)
    if not len(lacking):
        return
    names = [runs.instances[index] for index in lacking]
    offered = {likeness(name): name for name in batch.keys["instance"].names}
    close = next(
        ((name, offered[likeness(name)]) for name in names if likeness(name) in offered), None
    )
    hint = f" Is {close[0]!r} its {close[1]!r}? If so, spell them alike." if close else ""
    batch.origin.warn(f"Has no row for {len(names)} of the instances: {listing(names, 3)}.{hint}")


def _from_names(runs: Runs, pattern: str, known: dict[str, Array]) -> list[str]:
    regex = Pattern(pattern).shortest
    found = [regex.fullmatch(name) for name in runs.instances.names]
    others = [name for name, match in zip(runs.instances.names, found, strict=True) if not match]
    if len(others) == len(found):
        message = (
            f"no instance's name matches {pattern!r}; they look like {listing(others, 3)}. "
            "The pattern must cover the whole name; `*` skips a part."
        )
        raise SpecError((("instances", "name"), message))
    for role in regex.groupindex:
        texts = np.array([match[role] if match else "" for match in found], dtype=object)
        texts = texts[runs.instances.codes]
        unknown = known[role] == "" if known[role].dtype == object else np.isnan(known[role])
        known[role][unknown & (texts != "")] = texts[unknown & (texts != "")]
    if not others:
        return []
    return [
        f"{len(others)} of the instances' names do not match {pattern!r}: {listing(others, 3)}."
    ]


def gather_facts(
    runs: Runs,
    in_results: list[FactBatch],
    in_files: list[FactBatch],
    options: InstanceFacts | None,
) -> tuple[Facts, list[str]]:
    n, name_pattern = len(runs.instances), options.name if options else None
    expects_all = not (options and options.where)
    known = {role: np.full(n, np.nan) for role in ("size", "optimum", "score_zero", "score_one")}
    known |= {role: np.full(n, "", dtype=object) for role in ("class", STANDING, CLUSTER)}
    for batch in [*in_results, *in_files]:
        pairs = matches(runs, batch)
        for role in batch.facts:
            _record(known[role], role, runs, batch, pairs)
        if expects_all and len(in_files) == 1 and batch is in_files[0]:
            _warn_of_unmatched(runs, batch, pairs[1])
    warnings = _from_names(runs, name_pattern, known) if name_pattern else []
    if options and options.best_known:
        known[STANDING][np.isfinite(known["optimum"])] = BEST_KNOWN
    return Facts(classes=known.pop("class"), standing=known.pop(STANDING), **known), warnings
