"""Bringing the names of instances to one spelling, by `strip` and `builds.renamed`."""

import re

from reportgen.data.labels import Labels
from reportgen.errors import listing
from reportgen.names import clean
from reportgen.readers.table import Origin
from reportgen.spec.experiment import Experiment
from reportgen.spec.sources import FileOptions, ResultFile


def _compiled(pattern: str) -> re.Pattern[str]:
    """A star takes all that it can, on either side of the name."""
    before, after = (
        ".*".join(map(re.escape, re.split(r"\*+", side))) for side in pattern.split("{instance}")
    )
    return re.compile(f"{before}(.+?){after}")


def _stripped(names: Labels, patterns: list[str], origin: Origin, must_match: bool) -> Labels:
    regexes = list(map(_compiled, patterns))
    reduced = {
        name: clean(match[1])
        for name in names.names
        if (match := next(filter(None, (regex.fullmatch(name) for regex in regexes)), None))
    }
    if must_match and not reduced:
        origin.warn(f"`strip` matches no name; they look like {listing(names.names, 3)}.")
    first_of: dict[str, str] = {}
    for name, short in reduced.items():
        if first_of.setdefault(short, name) != name:
            origin.warn(
                f"`strip` makes one instance of {first_of[short]!r} and {name!r}. "
                "If they differ, let the pattern keep more of the name."
            )
            break
    return names.renamed(lambda name: reduced.get(name, name))


def present_names(names: Labels, options: FileOptions, spec: Experiment, origin: Origin) -> Labels:
    own = options.strip if isinstance(options, ResultFile) else []
    if patterns := own or (spec.instances.strip if spec.instances else []):
        names = _stripped(names, patterns, origin, must_match=bool(own))
    return names.renamed(spec.builds.present_name) if spec.builds.renamed else names
