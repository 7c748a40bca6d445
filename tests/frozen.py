"""What earlier releases left in the fixtures, and a way to build without drawing."""

import tarfile
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

from reportgen.document.builder import SectionBuilder
from tests.support import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
FIRST_RELEASE = FIXTURES / "release-1.0.0"
SECOND_RELEASE = FIXTURES / "release-1.1.0"


@cache
def unpacked(path):
    """Returns the files of an archive by name."""
    with tarfile.open(path) as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


def frozen_reports(release=FIRST_RELEASE):
    files = unpacked(release / "reports.tar.xz")
    return {name: content for name, content in files.items() if not name.endswith(".json")}


@contextmanager
def blank_figures():
    """Figures keep their labels, captions and files, but are empty."""
    original = SectionBuilder.figure

    def figure(self, name, draw, *arguments, **keys):
        original(self, name, lambda canvas: canvas.set_layout_engine("none"), *arguments, **keys)

    with patch.object(SectionBuilder, "figure", figure):
        yield
