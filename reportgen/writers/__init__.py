"""One module per output format; they compute nothing. Private."""

__all__: list[str] = []
