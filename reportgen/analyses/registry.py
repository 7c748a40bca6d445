"""Every kind of analysis."""

from importlib import import_module

from reportgen.engine.analysis import Kind

_MODULES = (
    "win_rates.binomial_test",
    "win_rates.sample_size",
    "win_rates.size_anova",
    "rankings.summary",
    "rankings.mixed_model",
    "rankings.friedman",
    "rankings.consensus",
    "rankings.domain_model",
    "rankings.rank_stability",
    "rankings.per_instance",
    "solvers.runtime",
    "solvers.performance_profile",
    "releases.release_gate",
)
_KINDS = (import_module(f"{__package__}.{name}").KIND for name in _MODULES)
KINDS: dict[str, Kind] = {kind.name: kind for kind in _KINDS}
