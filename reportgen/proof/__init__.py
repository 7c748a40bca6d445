"""What a report carries so that it can be checked, and the check. Private."""

__all__: list[str] = []
