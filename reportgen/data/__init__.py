"""From result files to the one validated table. Private."""

__all__: list[str] = []
