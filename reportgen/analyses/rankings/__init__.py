"""Orders of algorithms. Private."""

__all__: list[str] = []
