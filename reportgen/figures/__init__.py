"""Drawings of results. Matplotlib is imported only when one is drawn. Private."""

__all__: list[str] = []
