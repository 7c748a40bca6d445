"""The analyses of a spec that names none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.analyses.registry import KINDS
from reportgen.engine.analysis import MOST_IN_FULL, Outcome, Study
from reportgen.errors import Unsuitable
from reportgen.names import are_releases, naturally

# Beyond these the analysis would take longer than all the others together, unasked.
_MOST_RESAMPLED_VALUES = 20_000
_MOST_TESTED_CELLS = 5_000
_LEAST_RUNS = 5


@dataclass(frozen=True)
class Choice:
    kind: str
    skipped_because: str | None


def _hypothesis_candidates(study: Study) -> Iterator[dict[str, Any]]:
    facts = study.data.facts
    if study.spec.hypotheses:
        yield {"kind": "binomial_test"}
        sizes = np.unique(facts.size[np.isfinite(facts.size)])
        if len(sizes) > 1 or len(set(facts.classes) - {""}) > 1:
            yield {"kind": "size_anova"}
        yield {"kind": "sample_size"}


def _solver_candidates(study: Study) -> Iterator[dict[str, Any]]:
    names = study.data.algorithms
    if study.spec.limited_measure:
        # Plain numbers may be settings as well as releases, and a gate can fail a build.
        are_versions = are_releases(names) and all(re.search(r"\d[.-]\d", n) for n in names)
        if len(names) > 1 and are_versions and names == naturally(names):
            yield {"kind": "release_gate"}
        yield {"kind": "runtime"}
        yield {"kind": "performance_profile"}


def _fits(model: Any) -> bool:
    """With gaps, refitting the model for each resample would take a hundred times as long."""
    return bool(model.checks and not model.checks.failed and not model.empty_cells)


def _ranking_candidates(study: Study) -> Iterator[dict[str, Any]]:
    """Drawn one at a time, so that each can depend on the results before it."""
    data = study.data
    uncensored = [name for name in study.spec.measures if name != study.spec.limited_measure]
    if uncensored:
        yield {"kind": "summary", "measures": uncensored}
        yield {"kind": "mixed_model", "measures": uncensored}
    yield {"kind": "friedman"}
    model = study.outcomes.get("mixed_model")
    covers_all = model and len(uncensored) == len(study.spec.measures)
    fits = model and covers_all and all(_fits(result) for result in model.results)
    ranking = "mixed_model" if fits else "friedman"
    if ranking in study.outcomes:
        results = study.outcomes[ranking].results
        if len(data.datasets) > 1:
            for measure in study.spec.measures:
                name = f"consensus-{measure}" if len(study.spec.measures) > 1 else "consensus"
                yield {"kind": "consensus", "id": name, "of": [ranking], "measures": [measure]}
        elif len(results) > 1:
            yield {"kind": "consensus", "of": [ranking]}
        if len(results) <= MOST_IN_FULL and data.run_counts.size <= _MOST_RESAMPLED_VALUES:
            yield {"kind": "rank_stability", "of": [ranking]}
    if len(data.datasets) > 2 and uncensored:
        yield {"kind": "domain_model", "measures": uncensored}
    if np.median(data.run_counts) >= _LEAST_RUNS and data.run_counts.size <= _MOST_TESTED_CELLS:
        yield {"kind": "per_instance"}


def run_defaults(study: Study) -> list[Choice]:
    choices = []
    for candidates in (_hypothesis_candidates, _solver_candidates, _ranking_candidates):
        for content in candidates(study):
            kind = KINDS[content["kind"]]
            options = kind.options(**content)
            try:
                study.outcomes[options.name] = Outcome(kind, options, kind.run(options, study))
                choices.append(Choice(kind.name, None))
            except Unsuitable as error:
                if kind.name == "binomial_test":  # the user asked for it, by stating a hypothesis
                    raise
                choices.append(Choice(kind.name, str(error).split(". ")[0]))
    if not study.outcomes:
        raise Unsuitable(
            f"no analysis suits these data. {choices[0].kind}: {choices[0].skipped_because}. "
            "Add data, or select the algorithms that share instances under `algorithms`."
        )
    return list(dict.fromkeys(choices))
