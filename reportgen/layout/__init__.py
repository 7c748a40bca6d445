"""Which findings and sections a document has, and in what order. Private."""

__all__: list[str] = []
