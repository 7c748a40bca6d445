"""Which configurations differ in one factor and in nothing else."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from reportgen.errors import Unsuitable, suggestion

Levels = tuple[str, ...]


@dataclass(frozen=True)
class Change:
    """A change takes one factor, given by its place, from its base level to another."""

    factor: int
    level: str


def _same_level(written: str, level: str) -> bool:
    """YAML and a result file may spell one number or truth value differently."""
    try:
        return float(written) == float(level)
    except ValueError:
        return written.casefold() == level.casefold()


def _base_level(factor: str, levels: list[str], chosen: Mapping[str, str]) -> str:
    if factor not in chosen:
        return Counter(levels).most_common(1)[0][0]
    alike = (level for level in levels if _same_level(chosen[factor], level))
    found = chosen[factor] if chosen[factor] in levels else next(alike, None)
    if found is None:
        raise Unsuitable(
            f"no configuration has the base level {chosen[factor]!r} of {factor!r}",
            suggestion(chosen[factor], list(dict.fromkeys(levels))),
        )
    return found


@dataclass(frozen=True)
class Design:
    factors: list[str]
    levels: dict[str, Levels]  # by configuration, in the study's order
    base: Levels

    @classmethod
    def of(cls, levels: Mapping[str, Mapping[str, str]], base: Mapping[str, str]) -> "Design":
        factors = list(next(iter(levels.values())))
        for factor in (name for name in base if name not in factors):
            raise Unsuitable(f"{factor!r} in `base` is not a factor", suggestion(factor, factors))
        rows = {name: tuple(own[factor] for factor in factors) for name, own in levels.items()}
        columns = zip(factors, zip(*rows.values(), strict=True), strict=True)
        chosen = tuple(_base_level(factor, list(column), base) for factor, column in columns)
        return cls(factors, rows, chosen)

    @cached_property
    def names(self) -> dict[Levels, str]:
        """Configurations with equal levels differ in something unknown, and are left out."""
        uses = Counter(self.levels.values())
        return {levels: name for name, levels in self.levels.items() if uses[levels] == 1}

    @property
    def ambiguous(self) -> list[str]:
        return [name for name, levels in self.levels.items() if levels not in self.names]

    def changes_in(self, levels: Levels) -> Iterator[Change]:
        return (Change(at, level) for at, level in enumerate(levels) if level != self.base[at])

    def without(self, change: Change, levels: Levels) -> Levels:
        return (*levels[: change.factor], self.base[change.factor], *levels[change.factor + 1 :])

    @cached_property
    def changes(self) -> list[Change]:
        """Lists them by factor, and then in the study's order."""
        found = (change for levels in self.levels.values() for change in self.changes_in(levels))
        return sorted(dict.fromkeys(found), key=lambda change: change.factor)

    @cached_property
    def contexts(self) -> dict[Change, list[Levels]]:
        """Gives, for each change, the configurations with it whose twin without it exists."""
        found: dict[Change, list[Levels]] = {change: [] for change in self.changes}
        for levels in self.names:
            for change in self.changes_in(levels):
                if self.without(change, levels) in self.names:
                    found[change].append(levels)
        return {change: own for change, own in found.items() if own}

    @cached_property
    def crossings(self) -> dict[tuple[Change, Change], list[Levels]]:
        """Gives, for each two changes, the configurations with both whose three relatives exist."""
        found = defaultdict(list)
        for first, contexts in self.contexts.items():
            known = set(contexts)
            for levels in contexts:
                for second in self.changes_in(levels):
                    if second.factor > first.factor and self.without(second, levels) in known:
                        found[first, second].append(levels)
        return dict(found)
