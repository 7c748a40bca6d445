"""The spec's models, and YAML with line numbers. Private."""

__all__: list[str] = []
