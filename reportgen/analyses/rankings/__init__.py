"""Orders of algorithms. Private."""

__all__: list[str] = []

MODULES = (
    "summary",
    "mixed_model",
    "friedman",
    "consensus",
    "domain_model",
    "rank_stability",
    "per_instance",
)
