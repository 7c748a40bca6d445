"""Running times under a limit. Private."""

__all__: list[str] = []

MODULES = (
    "runtime",
    "performance_profile",
)
