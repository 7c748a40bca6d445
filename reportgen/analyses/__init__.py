"""The kinds of analysis, by family. Private."""

__all__: list[str] = []
