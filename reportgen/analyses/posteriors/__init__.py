"""Bayesian tests. Private."""

__all__: list[str] = []

MODULES = ("bayesian",)
