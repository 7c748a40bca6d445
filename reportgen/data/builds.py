"""Choosing among the builds of a history, and naming the machines that ran them."""

import re
from collections.abc import Callable, Iterable, Sequence

from reportgen import limits
from reportgen.data.runs import Runs
from reportgen.errors import SpecError, listing
from reportgen.release_names import is_dotted, release_line
from reportgen.spec.experiment import Experiment

_COMPARED = 6
OTHER_MACHINES = "others"
_QUALIFIED = re.compile(r"(.+?) \((.+)\)")


def history_in(names: Sequence[str]) -> list[str]:
    """Returns the versions or dated builds, oldest first. Plain numbers may be settings."""
    line = release_line(names)
    return line if line and is_dotted(line[0]) else []


def too_old_to_read(names: Sequence[str], entry: int, spec: Experiment) -> set[str]:
    """Returns those algorithms of an entry of `results` that its `last` leaves out."""
    if not (last := spec.results[entry].last):
        return set()
    if not (line := release_line(names)):
        message = (
            f"cannot tell which of {listing(names)} are the newest: they are not "
            "versions or dates (year first). Select them under `algorithms` instead."
        )
        raise SpecError((("results", entry, "last"), message))
    return set(line[:-last]) - {algorithm.name for algorithm in spec.algorithms or []}


def newest_to_compare(names: list[str], most: int, named: Iterable[object]) -> list[str]:
    """Narrows a history of more than `most` builds to the newest few and those that are named."""
    line = history_in(names)
    if len(line) <= max(most, len(names) / 2) and len(names) <= limits.ALGORITHMS:
        return names
    kept = {*line[-_COMPARED:], *named}
    return [name for name in names if name in kept]


def machine_words(machine: str) -> list[str]:
    """Returns what a machine may be called by: its environment, its host, or both."""
    match = _QUALIFIED.fullmatch(machine)
    words = [match[2], match[1], machine] if match else [machine]
    return [re.sub(r"[()]", "", word) or "unknown machine" for word in words]


def without_machine(runs: Runs) -> Callable[[str], str]:
    """Returns what gives the name of an instance or class as the files have it."""
    machines = runs.machine.names if runs.machine else []
    words = {OTHER_MACHINES, *(word for machine in machines for word in machine_words(machine))}

    def plain(name: str) -> str:
        match = re.fullmatch(r"(?:(.*) )?\(([^()]+)\)", name) if machines else None
        return match[1] or "" if match and words.issuperset(match[2].split(" or ")) else name

    return plain
