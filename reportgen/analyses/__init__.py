"""One module per kind of analysis: its options, its run, its tables and figures. Private."""

__all__: list[str] = []
