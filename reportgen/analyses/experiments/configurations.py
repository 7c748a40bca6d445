"""Each configuration's mean and spread, as the ablation table gives them."""

from typing import Any

import numpy as np
import pandas as pd

from reportgen.analyses.experiments.design import Design
from reportgen.analyses.experiments.factors_result import Configuration
from reportgen.analyses.instance_pool import Pool
from reportgen.stats.common import Array
from reportgen.stats.gaps import smallest


def _sd_over_runs(pool: Pool, rows: Array) -> Array:
    """Each name of a run that has a value on all these instances gives one mean."""
    data = pool.data
    instance, algorithm = np.divmod(data.runs.cell, len(data.algorithms))
    values = data.run_scores(pool.measure).values
    kept = np.isin(instance, rows) & ~np.isnan(values)
    runs = pd.Series(values[kept]).groupby([algorithm[kept], data.runs.run.codes[kept]])
    means = runs.mean()[runs.size() == len(rows)]
    return means.groupby(level=0).std().reindex(data.columns(pool.algorithms)).to_numpy()


def _known(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def ablation(pool: Pool, design: Design) -> dict[str, Any]:
    """Gives the fields of a result that describe the configurations."""
    data, is_single = pool.data, len(pool.rows) == 1
    values = data.scores(pool.measure).values
    values = pool.select(data.reduce(data.run_scores(pool.measure).values) if is_single else values)
    known = ~np.isnan(values)
    complete = known[:, known.any(axis=0)].all(axis=1) & known.any()
    shared = pd.DataFrame(values[complete])
    means, sds, spread = shared.mean().to_numpy(), shared.std().to_numpy(), "instances"
    if is_single or data.spec.measures[pool.measure].aggregate == "mean":
        over_runs = _sd_over_runs(pool, pool.rows[complete])
        if np.isfinite(over_runs).any():
            sds, spread = over_runs, "runs"
    events = data.events(pool.measure)
    failed = pool.select(data.count(events.charged | events.valueless)).sum(axis=0)
    base = design.names.get(design.base)
    changes = means - (means[pool.algorithms.index(base)] if base else np.nan)
    is_best = smallest(pool.sign * means)
    return {
        "base_configuration": base,
        "best": pool.algorithms[is_best.argmax()] if is_best.any() else None,
        "n_complete": int(complete.sum()),
        "spread_over": spread if np.isfinite(sds).any() else None,
        "configurations": [
            Configuration(
                algorithm=name,
                levels=dict(zip(design.factors, levels, strict=True)),
                mean=_known(means[at]),
                sd=_known(sds[at]),
                change=_known(changes[at]),
                failed=int(failed[at]),
            )
            for at, (name, levels) in enumerate(design.levels.items())
        ],
    }
