"""The document tree, and how prose templates and numbers become part of it. Private."""

__all__: list[str] = []
