"""The analyses of a spec that names none."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from reportgen import limits
from reportgen.data.builds import newest_to_compare
from reportgen.engine.analysis import Analysis, Kinds
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.spec.markers import RefersTo
from reportgen.spec.options import Options, SelectionOptions

_MOST_BUILDS_UNASKED = 20


@dataclass(frozen=True)
class Choice:
    kind: str
    skipped_because: str | None


def on_newest_builds(
    options: Options, analysis: Analysis[Any, Any], study: Study, most: int
) -> Options:
    """Narrows the algorithms if there are more than `most`, and nothing else chooses them."""
    names = study.data.algorithms
    takes_all = len(names) <= most or analysis.spans_builds or analysis.takes_any_number
    if takes_all or not isinstance(options, SelectionOptions):
        return options
    if options.algorithms or options.keys_with(RefersTo("earlier analysis")):
        return options
    if study.data.levels and len(names) > limits.ALGORITHMS:
        raise Unsuitable(
            f"takes at most {limits.ALGORITHMS} algorithms, and there are {len(names):,} "
            "configurations",
            "Choose some under its `algorithms`, or use the analysis `factors`.",
        )
    named = (getattr(options, key) for key in options.keys_with(RefersTo("algorithm")))
    kept = newest_to_compare(names, most, named)
    return options if kept == names else options.model_copy(update={"algorithms": kept})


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
