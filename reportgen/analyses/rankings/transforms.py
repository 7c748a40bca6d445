"""The scales on which a linear model may be fitted."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, listing
from reportgen.stats.common import Array

Transform = Literal["none", "log", "relative"]


@dataclass(frozen=True)
class Transformed:
    values: Array
    relative_to_best: int = 0  # instances whose reference is the best result, not the optimum


def _relative(scope: Scope, values: Array) -> Transformed:
    best = scope.sign * np.fmin.reduce(scope.sign * values, axis=1)
    optimum, owners = scope.optimum, scope.data.spec.optimum_owners
    known = np.isfinite(optimum) & (scope.measure in owners)
    if known.any() and not scope.data.spec.has_optimum(scope.measure):
        raise Unsuitable(
            f"the optimum could be that of {listing(owners)}",
            "Add `optimum_of: NAME`.",
        )
    reference = np.where(known, optimum, best)
    if (zero := (reference == 0) & np.isfinite(best)).any():
        row = int(zero.argmax())
        raise Unsuitable(
            f"`transform: relative` divides by the {'optimum' if known[row] else 'best value'}, "
            f"which is 0 on instance {scope.instance(row)!r}",
            "Use `transform: none`, or `friedman`.",
        )
    reference = np.where(reference == 0, np.nan, reference)[:, None]
    return Transformed(
        (values - reference) / np.abs(reference), int(np.sum(~known & np.isfinite(best)))
    )


def transformed(scope: Scope, transform: Transform, complete_only: bool) -> Transformed:
    """Transforms only the instances that the model uses."""
    values = scope.values
    seen = np.isfinite(values)
    used = seen.sum(axis=1) >= (seen.shape[1] if complete_only else 1)
    if not used.all():
        values = np.where(used[:, None], values, np.nan)
    result = Transformed(values)
    if transform == "relative":
        result = _relative(scope, values)
    elif transform == "log":
        if (values <= 0).any():
            row, index = np.argwhere(values <= 0)[0]
            raise Unsuitable(
                f"`transform: log` needs values above 0, but {scope.algorithms[index]!r} has "
                f"{values[row, index]:g} on instance {scope.instance(row)!r} "
                f"({np.sum(values <= 0)} such values in all)",
                "Use `transform: none`, or `friedman`.",
            )
        result = Transformed(np.log(values))
    return result if used.all() else Transformed(result.values[used], result.relative_to_best)


def scale_label(measure: str, transform: Transform, study: Study) -> str:
    label = study.measure_label(measure)
    return {"log": f"log {label}", "relative": f"relative {label}"}.get(
        transform
    ) or study.with_unit(measure)
