"""The analyses of a spec that names none."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from reportgen import limits
from reportgen.engine.analysis import Analysis, Kinds
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.release_names import is_dotted, release_line
from reportgen.spec.markers import RefersTo
from reportgen.spec.options import Options, SelectionOptions

_NEWEST_BUILDS, _MOST_BUILDS_UNASKED = 6, 20


@dataclass(frozen=True)
class Choice:
    kind: str
    skipped_because: str | None


def on_newest_builds(
    options: Options, analysis: Analysis[Any, Any], study: Study, most: int
) -> Options:
    """If there are more than `most`, and nothing else chooses the algorithms."""
    names = study.data.algorithms
    if len(names) <= most or analysis.spans_builds or not isinstance(options, SelectionOptions):
        return options
    if options.algorithms or options.keys_with(RefersTo("earlier analysis")):
        return options
    line = study.once("release line", lambda: release_line(names))
    is_history = len(line) > max(most, len(names) / 2) and is_dotted(line[0])
    if not is_history and len(names) <= limits.ALGORITHMS:
        return options
    named = (getattr(options, key) for key in options.keys_with(RefersTo("algorithm")))
    kept = {*(line or names)[-_NEWEST_BUILDS:], *named}
    return options.model_copy(update={"algorithms": [name for name in names if name in kept]})


def run_defaults(study: Study, kinds: Kinds, progress: Callable[[str], None]) -> list[Choice]:
    choices = []
    rules = [(analysis, analysis.default) for analysis in kinds.values() if analysis.default]
    for analysis, rule in sorted(rules, key=lambda pair: pair[1].place):
        for suggested in rule.suggest(study):
            options = suggested.overridden(study.flags)
            progress(f"running {options.name}")
            try:
                narrowed = on_newest_builds(options, analysis, study, _MOST_BUILDS_UNASKED)
                study.outcomes[options.name] = analysis.outcome(narrowed, study)
                choices.append(Choice(analysis.kind, None))
            except Unsuitable as error:
                if rule.is_required or options != suggested:
                    raise
                choices.append(Choice(analysis.kind, error.cause))
    if not study.outcomes:
        raise Unsuitable(
            f"no analysis suits these data. {choices[0].kind}: {choices[0].skipped_because}",
            "Add data, or select the algorithms that share instances under `algorithms`.",
        )
    return list(dict.fromkeys(choices))
