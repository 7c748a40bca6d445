"""Checking a report against the data that it carries. Private."""

__all__: list[str] = []
