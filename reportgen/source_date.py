"""SOURCE_DATE_EPOCH, the date of a reproducible build."""

import os
from datetime import UTC, datetime

from reportgen.errors import ReportgenError

VARIABLE = "SOURCE_DATE_EPOCH"


def source_date() -> str | None:
    """Call it before importing SciPy, matplotlib or fontTools, which crash on a bad value."""
    if not (epoch := os.environ.get(VARIABLE, "").strip()):
        os.environ.pop(VARIABLE, None)  # empty means unset
        return None
    try:
        return datetime.fromtimestamp(int(epoch), UTC).date().isoformat()
    except (ValueError, OverflowError, OSError):
        message = f"{VARIABLE} is {epoch!r}. Set it to seconds since 1970, or unset it."
        raise ReportgenError(message) from None
