"""Making an instance of its own for each of the machines on which builds run side by side."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from reportgen.data.builds import OTHER_MACHINES, history_in, machine_words
from reportgen.data.labels import Labels
from reportgen.data.runs import Facts, Runs
from reportgen.ingest.merging import in_order
from reportgen.release_names import release_line
from reportgen.spec.experiment import Experiment
from reportgen.stats.common import Array
from reportgen.stats.held_levels import HELD


def _lanes(runs: Runs, machine: Labels, line: list[str]) -> list[list[int]]:
    """Groups the machines so that those of a lane replace each other, or take turns."""
    names, count = machine.names, len(machine.names)
    known = {name: place for place, name in enumerate(line)}
    places = np.array([known.get(name, len(line)) for name in runs.algorithms])
    ran = pd.DataFrame({"cell": runs.cell, "machine": machine.codes}).drop_duplicates()
    ran["place"] = places[ran["cell"].to_numpy() % len(places)]
    has_run = np.zeros((count, len(line) + 1), dtype=bool)
    has_run[ran["machine"], ran["place"]] = True
    first, last = has_run.argmax(axis=1), len(line) - has_run[:, ::-1].argmax(axis=1)
    pairs = ran.merge(ran, on=["cell", "place"]).drop(columns="cell").drop_duplicates()
    shared: dict[tuple[int, int], list[int]] = {}
    for one, place, other in pairs[["machine_x", "place", "machine_y"]].to_numpy().tolist():
        shared.setdefault((one, other), []).append(place)

    def are_beside(one: int, other: int) -> bool:
        """A short handover and an occasional guest are no second lane."""
        builds, both = shared.get((one, other), []), [one, other]
        span = last[both].min() - first[both].max() + 1
        is_common = len(builds) >= min(HELD, len(line) / 2) and 2 * len(builds) >= span
        return bool(builds and (is_common or max(builds) >= len(line) - 1))

    lanes: list[list[int]] = []
    for one in np.argsort(first, kind="stable").tolist():
        free = [
            (
                sum(len(shared.get((one, other), [])) for other in lane),
                all(
                    machine_words(names[one])[0] != machine_words(names[other])[0] for other in lane
                ),
                at,
            )
            for at, lane in enumerate(lanes)
            if not any(are_beside(one, other) for other in lane)
        ]
        if free:
            lanes[min(free)[-1]].append(one)
        else:
            lanes.append([one])
    return [sorted(lane, key=lambda one: last[one]) for lane in lanes]


def _labels(lanes: list[list[str]]) -> list[str]:
    """Names each lane by words that fit no machine of another, the latest machine last."""
    uses = Counter(
        word for lane in lanes for word in {w for one in lane for w in machine_words(one)}
    )
    labels = []
    for lane in lanes:
        own = list(dict.fromkeys(min(machine_words(one), key=uses.__getitem__) for one in lane))
        labels.append(" or ".join(own if len(own) <= 2 else [OTHER_MACHINES, own[-1]]))
    return labels


def _line(runs: Runs, spec: Experiment) -> list[str]:
    """Returns the builds, oldest first, or nothing if the algorithms are no builds."""
    kinds = {one.kind for one in getattr(spec, "analyses", None) or ()}
    if kinds.isdisjoint({"release_gate", "release_history"}):
        return history_in(runs.algorithms) if len(runs.algorithms) > 1 else []
    return (not spec.algorithms and release_line(runs.algorithms)) or runs.algorithms


def split_by_machine(runs: Runs, facts: Facts, spec: Experiment) -> tuple[Runs, Facts]:
    """Classes are split too, so that one machine's slowdown is not diluted by the others."""
    machine = runs.machine
    if not (machine and len(machine.names) > 1 and (line := _line(runs, spec))):
        return runs, facts
    if len(lanes := _lanes(runs, machine, line)) < 2:
        return runs, facts
    labels = _labels([[machine.names[one] for one in lane] for lane in lanes])
    lane_of = np.zeros(len(machine.names), dtype=np.int64)
    for at, lane in enumerate(lanes):
        lane_of[lane] = at
    rows, columns = np.divmod(runs.cell.astype(np.int64), len(runs.algorithms))
    pairs, index = np.unique(rows * len(lanes) + lane_of[machine.codes], return_inverse=True)
    old, own = np.divmod(pairs, len(lanes))

    def named(names: list[str]) -> Array:
        texts = [f"{name} ({labels[at]})".lstrip() for name, at in zip(names, own, strict=True)]
        return np.array(texts, dtype=object)

    names = named(runs.instances.at(old).tolist())
    ordered = in_order(list(set(names)))
    instances = Labels(pd.Index(ordered, dtype=object).get_indexer(pd.Index(names)), ordered)
    datasets, cell = runs.datasets.at(old), index * len(runs.algorithms) + columns
    order = np.lexsort((instances.codes, datasets.codes))
    facts = replace(facts.take(old), classes=named(facts.classes[old].tolist()))
    runs = replace(runs, datasets=datasets, instances=instances, cell=cell)
    return runs.take(order), facts.take(order)
