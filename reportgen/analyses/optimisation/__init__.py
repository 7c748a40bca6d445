"""How close algorithms come to a reference value, at the end and along the way. Private."""

__all__: list[str] = []

MODULES = ("results_table", "anytime")
