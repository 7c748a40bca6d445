"""From a file's bytes to a table of cells: one module for each format. Private."""

__all__: list[str] = []
