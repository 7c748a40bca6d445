"""Comparing what was read with what the spec names: faults, and warnings of likely slips."""

import difflib
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from reportgen.data.observations import Observations
from reportgen.data.statuses import means_solved
from reportgen.errors import KeyPath, SpecError, listing, suggestion
from reportgen.ingest.batches import Batch, BatchReader
from reportgen.names import fold, likeness
from reportgen.spec.experiment import Experiment
from reportgen.spec.sources import CLUSTER


def offered(readers: list[BatchReader], role: str) -> list[str]:
    return list(dict.fromkeys(name for reader in readers for name in reader.offered(role)))


def _not_held(what: str, name: str, choices: list[str]) -> str:
    return f"no result file holds the {what} {name!r}. {suggestion(name, choices[:1000])}"


def check_all_found(
    spec: Experiment, batches: list[Batch], algorithms: list[str], measures: list[str]
) -> None:
    """`algorithms` and `measures` are those that the files offer."""
    read = {name for batch in batches for name in batch.keys["algorithm"].names}
    # Without a single batch, blame only the names that no file offers.
    faults: list[tuple[KeyPath, str]] = [
        (("algorithms", index), _not_held("algorithm", algorithm.name, algorithms))
        for index, algorithm in enumerate(spec.algorithms or [])
        if algorithm.name not in (read if batches else algorithms)
    ]
    if batches or not faults:
        faults += [
            (("measures", name), _not_held("measure", name, measures))
            for name in spec.measures
            if not any(name in batch.values for batch in batches)
        ]
    if faults:
        raise SpecError(*faults)


def check_values(data: Observations) -> None:
    k = len(data.algorithms)
    for name, measure in data.spec.measures.items():
        events = data.events(name)
        lacking = events.absent | (data.count(events.missing) > 0)
        if measure.missing == "error" and lacking.any():
            instance, algorithm = divmod(int(lacking.argmax()), k)
            message = (
                f"{data.algorithms[algorithm]!r} has no value of {name!r} on instance "
                f"{data.instances[instance]!r} ({int(lacking.sum())} missing in all). "
                "Supply the values, or set `missing` to drop or to a number."
            )
            raise SpecError((("measures", name, "missing"), message))
        if events.missing.all():
            message = f"every value of {name!r} is missing. Check which column holds it."
            raise SpecError((("measures", name), message))


def warn_of_unused_clusters(readers: list[BatchReader]) -> None:
    """The column never finds itself, and without it every test is too confident."""
    for roles in (reader.roles for reader in readers):
        headers = [roles.table.headers[at] for at in roles.unused() if roles.folded[at] == CLUSTER]
        if headers:
            roles.table.origin.warn(
                f"The column {headers[0]!r} was not used. If instances come in clusters, add "
                f"`columns: {{cluster: {headers[0]}}}`; if not, list it under `ignore`."
            )


def check_traces(data: Observations) -> None:
    if data.spec.traces.model_fields_set and not data.runs.traces:
        message = (
            "`traces` is for runs that were recorded along a budget, but no file gives one. "
            "Add `columns: {budget: HEADER}` beside the file's `path`."
        )
        raise SpecError((("traces",), message))


def _near_misses(what: str, names: list[str]) -> list[str]:
    """Returns a warning, if names look like one thing spelt in two ways."""
    alike = defaultdict(list)
    for name in names:
        alike[likeness(name)].append(name)
    groups = [group for group in alike.values() if len(group) > 1]
    if not groups:
        return []
    more = f", as do {len(groups) - 1} more such names" if len(groups) > 1 else ""
    return [
        f"The {what} {listing(groups[0])} differ only in case, spaces or a file extension{more}. "
        "They were kept apart; if they are the same, spell them alike."
    ]


def name_warnings(data: Observations, algorithms: list[str]) -> Iterator[str]:
    """`algorithms` are those that the files offer, selected or not."""
    runs, chosen = data.runs, set(map(likeness, data.algorithms))
    spellings = sorted(n for n in set(algorithms) - set(data.algorithms) if likeness(n) in chosen)
    yield from _near_misses("algorithms", [*data.algorithms, *spellings])
    yield from _near_misses("data sets", runs.datasets.names)
    partial = np.unique(runs.instances.codes[(data.run_counts == 0).any(axis=1)])
    yield from _near_misses("instances", [runs.instances.names[code] for code in partial])


def status_warnings(data: Observations) -> Iterator[str]:
    status, solved = data.runs.status, data.spec.solved
    words = [word for word in status.names if word and status.where(word.__eq__).any()]
    unsolved = [word for word in words if not means_solved(word, solved)]
    if words and words == unsolved and not data.solved.any():
        yield f"No run counts as solved; the statuses are {listing(words)}. Check `solved`."
        return
    # `solved` makes every other word a failure, so a slip in it or in a file would pass unseen.
    listed = [fold(word) for word in solved or []]
    for word in unsolved:
        close = difflib.get_close_matches(word, listed, n=1, cutoff=0.8)
        if close and not word.endswith(close[0]) and not any(map(str.isdigit, word)):
            yield f"The status {word!r} counts as unsolved, though `solved` has {close[0]!r}."
