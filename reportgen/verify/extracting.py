"""Unpacking the spec and data that a report carries."""

from pathlib import Path

from reportgen.errors import fault
from reportgen.verify.opening import OpenedReport
from reportgen.verify.recomputing import INPUTS, safe_spec
from reportgen.writers import embedding


def extract(report: OpenedReport, folder: Path) -> list[Path]:
    """Write the files only under our own fixed names, and never over an existing file."""
    safe_spec(report)
    names = [name for name in (*INPUTS, embedding.RESULTS) if name in report.files]
    for path in (folder / name for name in names):
        if path.exists() or path.is_symlink():
            raise fault(str(path), None, "exists already. Extract into a new folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            with (folder / name).open("xb") as file:
                file.write(report.files[name])
    except OSError as error:
        cause = f"cannot be written ({error.strerror}). Choose another."
        raise fault(str(folder), None, cause) from None
    return [folder / name for name in names]
