"""What release 1.0.0 left in the fixtures, and a way to build without drawing."""

import tarfile
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

from reportgen.document.builder import SectionBuilder
from tests.support import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
FIRST_RELEASE = FIXTURES / "release-1.0.0"


@cache
def frozen_reports():
    with tarfile.open(FIRST_RELEASE / "reports.tar.xz") as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


@contextmanager
def blank_figures():
    """Figures keep their labels, captions and files, but are empty."""
    original = SectionBuilder.figure

    def figure(self, name, draw, *arguments, **keys):
        original(self, name, lambda canvas: canvas.set_layout_engine("none"), *arguments, **keys)

    with patch.object(SectionBuilder, "figure", figure):
        yield
