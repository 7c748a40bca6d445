"""From tables of cells to the observations. Private."""

__all__: list[str] = []
