"""What benchmark harnesses write: one module for each. Private."""

__all__: list[str] = []
