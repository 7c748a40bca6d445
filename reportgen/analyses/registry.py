"""Every kind of analysis."""

from importlib import import_module

from reportgen.analyses.base import Kind

_MODULES = (
    "binomial_test",
    "sample_size",
    "size_anova",
    "summary",
    "mixed_model",
    "friedman",
    "consensus",
    "domain_model",
    "rank_stability",
    "per_instance",
    "runtime",
    "performance_profile",
    "release_gate",
)
KINDS: dict[str, Kind] = {name: import_module(f"{__package__}.{name}").KIND for name in _MODULES}
