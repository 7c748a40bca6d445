"""Every kind of analysis: each family lists its `MODULES`, and each of those has an `ANALYSIS`."""

from importlib import import_module
from pkgutil import iter_modules

from reportgen import analyses
from reportgen.engine.analysis import Kinds

_FAMILIES = [
    found.name for found in iter_modules(analyses.__path__, "reportgen.analyses.") if found.ispkg
]
_ANALYSES = [
    import_module(f"{family}.{module}").ANALYSIS
    for family in _FAMILIES
    for module in getattr(import_module(family), "MODULES", ())
]
KINDS: Kinds = {analysis.kind: analysis for analysis in _ANALYSES}
