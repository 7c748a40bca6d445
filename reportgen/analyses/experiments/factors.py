"""What each factor of an ablation or a grid does to a measure."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from reportgen.analyses.experiments import factors_exhibits
from reportgen.analyses.experiments.configurations import ablation
from reportgen.analyses.experiments.contrasts import Contrasts
from reportgen.analyses.experiments.design import Change, Design
from reportgen.analyses.experiments.factors_findings import findings
from reportgen.analyses.experiments.factors_result import (
    Effect,
    FactorsOptions,
    FactorsResult,
    Interaction,
    Reversal,
)
from reportgen.analyses.instance_pool import Pool, for_each_measure
from reportgen.document.builder import Exhibits
from reportgen.engine.analysis import Analysis
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.stats.common import rejects


def _effects(design: Design, contrasts: Contrasts) -> Iterator[Effect]:
    found = contrasts.estimates([contrasts.effect(*one) for one in design.contexts.items()])
    rows = zip(
        design.contexts.items(), found.fields(), found.tests.shift, found.p_values, strict=True
    )
    for (change, contexts), fields, shift, p_value in rows:
        failures, base = contrasts.failures(change, contexts), design.base[change.factor]
        yield Effect(
            factor=design.factors[change.factor],
            level=change.level,
            base=base,
            contexts=len(contexts),
            **fields,
            level_failed=failures[0],
            base_failed=failures[1],
            better={1: change.level, -1: base}.get(contrasts.verdict(shift, p_value, failures)),
        )


def _interactions(design: Design, contrasts: Contrasts) -> Iterator[Interaction]:
    rows = [contrasts.interaction(*both, contexts) for both, contexts in design.crossings.items()]
    found = contrasts.estimates(rows).fields() if rows else []
    for ((first, second), contexts), fields in zip(design.crossings.items(), found, strict=True):
        yield Interaction(
            factor=design.factors[first.factor],
            level=first.level,
            other_factor=design.factors[second.factor],
            other_level=second.level,
            contexts=len(contexts),
            **fields,
        )


def _reversal(design: Design, contrasts: Contrasts, change: Change, other: int) -> Reversal | None:
    """Tests the change at each level of the other factor."""
    by_level = defaultdict(list)
    for levels in design.contexts[change]:
        by_level[levels[other]].append(levels)
    tests = contrasts.estimates([contrasts.effect(change, own) for own in by_level.values()]).tests
    rows = zip(by_level.items(), tests.shift, tests.p_value, strict=True)
    verdicts = {
        level: contrasts.verdict(shift, p_value, contrasts.failures(change, own))
        for (level, own), shift, p_value in sorted(rows, key=lambda row: row[2])
    }
    if not {1, -1} <= set(verdicts.values()):
        return None
    return Reversal(
        factor=design.factors[change.factor],
        level=change.level,
        other_factor=design.factors[other],
        helps_at=max(verdicts, key=verdicts.__getitem__),
        hurts_at=min(verdicts, key=verdicts.__getitem__),
    )


def _tests(design: Design, pool: Pool, options: FactorsOptions, study: Study) -> dict[str, Any]:
    if not design.contexts:
        unit = "instance" if len(pool.rows) > 1 else "run"
        nothing: dict[str, Any] = {
            "effects": [],
            "interactions": [],
            "reversals": [],
            "found": None,
        }
        return nothing | {"scale": "difference", "test": "t", "clusters": None, "unit": unit}
    contrasts = Contrasts(design, pool, options, study)
    interactions = list(_interactions(design, contrasts))
    dependent = dict.fromkeys(
        (change, other.factor)
        for both, found in zip(design.crossings, interactions, strict=True)
        if found.p_value is not None and rejects(found.p_value, options.alpha)
        for change, other in (both, both[::-1])
    )
    return {
        "scale": contrasts.scale,
        "test": contrasts.test,
        "clusters": contrasts.cluster_count,
        "unit": contrasts.unit,
        "effects": list(_effects(design, contrasts)),
        "interactions": interactions,
        "reversals": list(filter(None, (_reversal(design, contrasts, *one) for one in dependent))),
        "found": contrasts.found,
    }


def _result(options: FactorsOptions, study: Study, pool: Pool) -> FactorsResult:
    levels = {name: study.data.levels[name] for name in pool.algorithms}
    require(len(levels), 2, "configurations")
    design = Design.of(levels, options.base)
    return FactorsResult(
        **pool.subject,
        alpha=options.alpha,
        base=dict(zip(design.factors, design.base, strict=True)),
        n=len(pool.rows),
        ambiguous=design.ambiguous,
        **ablation(pool, design),
        **_tests(design, pool, options, study),
        design=design,
        pool=pool,
    )


def run(options: FactorsOptions, study: Study) -> list[FactorsResult]:
    if not study.data.levels:
        raise Unsuitable(
            "needs the columns that describe a configuration",
            "Name them at the top of the spec, as in `factors: [dropout, warmup]`.",
        )
    measures = options.measures or study.spec.compared_measures
    return for_each_measure(study, options, measures, partial(_result, options, study))


ANALYSIS = Analysis(
    options=FactorsOptions,
    result=FactorsResult,
    run=run,
    findings=findings,
    exhibits=Exhibits(main=("ablation", "sweep"), others=("forest", "effects", "interactions")),
    takes_any_number=True,
    present=factors_exhibits.present,
    at_a_glance=factors_exhibits.at_a_glance,
    allows_for_overlap=True,
    allows_for_clusters=True,
)
