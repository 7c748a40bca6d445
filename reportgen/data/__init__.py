"""The validated observations and facts. Private."""

__all__: list[str] = []
