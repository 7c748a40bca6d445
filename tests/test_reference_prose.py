"""The examples' prose, word for word. `python -m tests.test_reference_prose` remakes the copies."""

import os
import re

import pytest

import reportgen
from tests.support import EXAMPLES, ROOT, passages

COPIES = ROOT / "tests" / "reference_prose"
SPECS = sorted(EXAMPLES.glob("*/*.yaml"))


def prose_of(spec):
    """Without the rows of tables, and without the versions, which differ between machines."""
    report = reportgen.build(spec, formats=[])
    text = "".join(f"{passage}\n" for passage in passages(report) if "\t" not in passage)
    for name, version in report._outputs.environment.versions.items():
        text = re.sub(rf"{name} {re.escape(version)}", f"{name} VERSION", text)
    return text


@pytest.mark.parametrize("spec", SPECS, ids=lambda path: path.stem)
def test_the_reference_copy_is_current(spec, monkeypatch):
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    assert prose_of(spec) == (COPIES / f"{spec.stem}.txt").read_text(encoding="utf-8")


if __name__ == "__main__":
    os.environ.pop("SOURCE_DATE_EPOCH", None)
    for path in SPECS:
        (COPIES / f"{path.stem}.txt").write_text(prose_of(path), encoding="utf-8", newline="\n")
