"""Gates and histories of releases. Private."""

__all__: list[str] = []

MODULES = ("release_gate", "release_history")
