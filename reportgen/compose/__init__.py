"""From results to the document. Private."""

__all__: list[str] = []
