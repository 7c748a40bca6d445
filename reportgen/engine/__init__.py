"""What an analysis is, and running those of a spec. Private."""

__all__: list[str] = []
