"""Paired comparisons with effect sizes. Private."""

__all__: list[str] = []

MODULES = ("comparison",)
