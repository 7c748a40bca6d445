"""Every kind of analysis: each family lists its `MODULES`, and each of those has an `ANALYSIS`."""

from importlib import import_module

from reportgen.engine.analysis import Kinds

_FAMILIES = [f"{__package__}.{name}" for name in ("win_rates", "rankings", "solvers", "releases")]
_ANALYSES = [
    import_module(f"{family}.{module}").ANALYSIS
    for family in _FAMILIES
    for module in import_module(family).MODULES
]
KINDS: Kinds = {analysis.kind: analysis for analysis in _ANALYSES}
