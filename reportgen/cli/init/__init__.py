"""Writing a first spec for result files. Private."""

__all__: list[str] = []
