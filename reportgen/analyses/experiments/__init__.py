"""Analyses of experiments in machine learning: aggregate scores and ablations. Private."""

__all__: list[str] = []

MODULES = ("scores", "factors")
