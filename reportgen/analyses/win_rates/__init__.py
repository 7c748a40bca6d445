"""Claims about shares of instances. Private."""

__all__: list[str] = []
