"""Arrays in, frozen results out; knows no spec, file or prose. Private."""

__all__: list[str] = []
