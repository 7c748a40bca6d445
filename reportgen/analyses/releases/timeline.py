"""A line of builds with what the team knows about them, as gate and history both see it."""

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

import numpy as np

from reportgen.analyses.releases.builds import Builds
from reportgen.analyses.releases.history_model import HistoryOptions
from reportgen.data.builds import without_machine
from reportgen.engine.scope import Scope
from reportgen.errors import Unsuitable, listing
from reportgen.names import naturally
from reportgen.release_names import builds_called, is_dated, is_plain_version, release_line
from reportgen.stats.common import Array, row_medians
from reportgen.stats.timing import floor_of
from reportgen.stats.tracks import Tracks, find_tracks, joined

_MOST_CLASSES = 100


def build_called(text: str, names: list[str], role: str) -> str | None:
    """Find the one build that a name, hash or date means."""
    if len(builds := builds_called(text, names)) > 1:
        raise Unsuitable(
            f"the {role} {text!r} may be any of {listing(builds)}",
            "Give the whole name of the build, or its hash.",
        )
    return builds[0] if builds else None


def _place_among(text: str, line: list[str]) -> int | None:
    """Find where a name that is no build would stand, if it has an order among them."""
    longer = release_line([*line, text])
    return longer.index(text) if len(longer) > len(line) else None


@dataclass(frozen=True)
class Knowledge:
    """Holds what the spec says about the builds."""

    accepted: frozenset[str]
    unmatched: list[str]  # accepted, but neither a build nor older than the first
    too_old: frozenset[str]  # the builds before `since`
    retired: Array  # for each instance


def knowledge(scope: Scope, line: list[str], accepted: Iterable[str] | None = None) -> Knowledge:
    """Without `accepted`, the builds that the measure's histories accept are accepted too."""
    spec, names = scope.data.spec, scope.data.algorithms
    if accepted is None:
        histories = (one for one in getattr(spec, "analyses", None) or () if _is_on(one, scope))
        accepted = (name for one in histories for name in one.accepted)
    texts = (*spec.builds.accepted, *accepted)
    found = {text: build_called(text, names, "accepted") for text in texts}
    start: int | None = 0
    if (since := spec.builds.since) and line:
        named = builds_called(since, line)
        start = line.index(named[0]) if named else _place_among(since, line)
    if start is None:
        raise Unsuitable(
            f"cannot tell where `since: {since}` stands among {listing(line)}",
            "Give the name of a build.",
        )
    patterns = [pattern.replace("[", "[[]").replace("?", "[?]") for pattern in spec.builds.retired]
    plain = without_machine(scope.data.runs)

    def is_retired(name: str) -> bool:
        return any(fnmatchcase(one, p) for one in (name, plain(name)) for p in patterns)

    # The first build that counts has nothing to answer to, like an accepted one.
    first = line[start : start + 1] if start else []
    return Knowledge(
        accepted=frozenset(first).union(filter(None, found.values())),
        unmatched=[text for text in found if not found[text] and _place_among(text, line) != 0],
        too_old=frozenset(line[:start]),
        retired=scope.data.instances.where(is_retired)[scope.rows],
    )


def _is_on(options: object, scope: Scope) -> bool:
    limited = scope.data.spec.limited_measure or scope.measure
    return isinstance(options, HistoryOptions) and (options.measure or limited) == scope.measure


@dataclass(frozen=True)
class Timeline:
    """Its matrices are instances × builds."""

    builds: Builds
    names: list[str]
    known: Knowledge
    min_time: float | None
    max_slowdown: float
    is_ratio: bool = True

    @cached_property
    def accepted(self) -> list[int]:
        return [place for place, name in enumerate(self.names) if name in self.known.accepted]

    @cached_property
    def since(self) -> int:
        return sum(name in self.known.too_old for name in self.names)

    @cached_property
    def are_versions(self) -> bool:
        return all(is_plain_version(name) and not is_dated(name) for name in self.names)

    @cached_property
    def ran(self) -> Array:
        return self.builds.of(self.builds.cells.timings.reported, self.names) > 0

    @cached_property
    def solved(self) -> Array:
        return self.builds.of(self.builds.cells.timings.solved, self.names) & self.ran

    @cached_property
    def crashed(self) -> Array:
        return (self.builds.of(self.builds.cells.crashes, self.names) > 0) & ~self.solved

    @cached_property
    def _machines(self) -> list[Builds]:
        """Give the machines that ran these builds, in the order in which they came."""
        every = self.builds.on_each_machine() if self.builds.machine is None else [self.builds]
        used = [(one.ran_here(self.names).any(axis=0), one) for one in every]
        used = [(ran, one) for ran, one in used if ran.any()] or used[:1]
        return [one for _, one in sorted(used, key=lambda pair: pair[0].argmax())]

    @cached_property
    def values(self) -> list[Array]:
        """Give the solved values of each machine."""
        return [one.solved_values(self.names) for one in self._machines]

    @cached_property
    def _ran_on(self) -> Array:
        return np.array([one.ran_here(self.names) for one in self._machines])

    def is_on_a_new_machine(self, row: int, place: int) -> bool:
        ran = self._ran_on[:, row]
        return not (ran[:, :place].any(axis=1) & ran[:, place]).any()

    def usual(self, row: int, *spans: slice) -> list[float] | None:
        """Give an instance's median in each span, on the latest machine that has them all."""
        for values in reversed(self.values):
            found = [float(row_medians(values[row : row + 1, span])[0]) for span in spans]
            if not np.isnan(found).any():
                return found
        return None

    def is_zero(self, row: int, *spans: slice) -> bool:
        """Tell whether an instance's median is 0 in any of the spans."""
        return any(self.usual(row, span) == [0] for span in spans)

    @cached_property
    def floor(self) -> float:
        return self.min_time or floor_of(np.array(self.values), self.builds.is_exact)

    def as_losses(self, values: Array) -> Array:
        """Turn values so that more is worse, on the scale on which they are compared."""
        scaled = np.log(np.maximum(values, self.floor)) if self.is_ratio else values
        return self.builds.scope.sign * scaled

    @cached_property
    def losses(self) -> Array:
        return joined([self.as_losses(values) for values in self.values])

    @cached_property
    def classes(self) -> dict[str, Array]:
        """Give the members of each class that is less than the suite."""
        scope = self.builds.scope
        classes = scope.data.facts.classes[scope.rows]
        names = naturally(set(classes) - {""})
        members = {name: classes == name for name in names if len(names) <= _MOST_CLASSES}
        return {name: mask for name, mask in members.items() if not mask.all()}

    @cached_property
    def tracks(self) -> Tracks:
        smallest = min(self.max_slowdown, 0.05) / 5 if self.is_ratio else self.max_slowdown / 5
        return find_tracks(self.losses, list(self.classes.values()), smallest, self.are_versions)
