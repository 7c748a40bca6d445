"""The names under which a report may mention the spec's files."""

from pathlib import PurePosixPath, PureWindowsPath

from reportgen.names import clean
from reportgen.spec.sources import CAPTURE


def _private_folders(pattern: str) -> int:
    """Counts the leading parts to hide: folders outside the spec's may name a user or a host."""
    parts = PurePosixPath(pattern.replace("\\", "/")).parts
    if not (PureWindowsPath(pattern).anchor or ".." in parts or pattern.startswith("~")):
        return 0
    capturing = (index for index, part in enumerate(parts) if CAPTURE.search(part))
    return next(capturing, len(parts) - 1)


def public_name(path: str, pattern: str | None = None) -> str:
    parts = PurePosixPath(path.replace("\\", "/")).parts
    return clean("/".join(parts[_private_folders(pattern or path) :]))
