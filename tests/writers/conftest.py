import pytest

import reportgen
from reportgen.writers.pdf import missing_library
from reportgen.writers.registry import WRITERS
from tests import studies


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """Every analysis in every format, on names that are markup in one of them."""
    spec = studies.every_analysis(
        studies.AWKWARD_NAMES,
        title="A <title> & 100% {more}",
        authors=["Study group #1"],
        introduction="An *author’s* [link](https://example.org/a_b#c) and `x_y`."
        "\n\n1. first\n2. second",
    )
    formats = [name for name in WRITERS if name != "pdf" or not missing_library()]
    return reportgen.build(spec, tmp_path_factory.mktemp("awkward"), formats)
