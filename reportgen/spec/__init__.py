"""The spec's models, and YAML with line numbers. Private."""

__all__: list[str] = []
# Finding each key's docstring in the source takes a twentieth of a small build. A process that
# will show no schema may turn it off before the models are imported.
describes_keys = True
