"""The analyses of a spec that names none."""

from collections.abc import Callable
from dataclasses import dataclass

from reportgen.engine.analysis import Kinds
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable


@dataclass(frozen=True)
class Choice:
    kind: str
    skipped_because: str | None


def run_defaults(study: Study, kinds: Kinds, progress: Callable[[str], None]) -> list[Choice]:
    choices = []
    rules = [(analysis, analysis.default) for analysis in kinds.values() if analysis.default]
    for analysis, rule in sorted(rules, key=lambda pair: pair[1].place):
        for suggested in rule.suggest(study):
            options = suggested.overridden(study.flags)
            progress(f"running {options.name}")
            try:
                study.outcomes[options.name] = analysis.outcome(options, study)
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
