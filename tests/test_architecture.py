import ast
import inspect

import pytest

import reportgen
from reportgen.analyses.registry import KINDS
from reportgen.resources import PACKAGE, TEMPLATES

# Each may import only from the layers before it.
LAYERS = [
    {"errors", "limits", "names", "resources", "terminal"},
    {"decoding", "stats"},
    {"spec", "figures", "document", "publishing"},
    {"data", "writers", "report"},
    {"analyses", "starter"},
    {"schema"},
    {"evaluation", "colophon"},
    {"results_file", "compose"},
    {"proof"},
    {"rendering"},
    {"pipeline"},
    {"commands"},
    {"cli"},
    {"__init__", "__main__"},
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}
# Within the layers: writers compute nothing, and statistics know no spec, file or prose.
FORBIDDEN = {"writers": {"stats", "spec"}, "document": {"stats"}, "stats": {"names", "resources"}}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0)
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            parts = [(prefix + alias.name).split(".") for alias in node.names]
            yield from (p[1] for p in parts if p[0] == "reportgen" and p[1] != "__version__")


@pytest.mark.parametrize("part", sorted(DEPTH))
def test_imports_run_one_way(part):
    paths = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/*.py")]
    assert paths
    for path in paths:
        for other in set(imports(path)) - {part}:
            assert DEPTH[other] < DEPTH[part], f"{path.name} imports {other}"
            assert other not in FORBIDDEN.get(part, ()), f"{path.name} imports {other}"


def test_every_module_has_a_layer():
    assert {
        path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")
    } == set(DEPTH)


def test_every_kind_is_one_module_and_one_template():
    assert {path.name.partition(".")[0] for path in (TEMPLATES / "analyses").iterdir()} == set(
        KINDS
    )
    assert all(kind.name == name for name, kind in KINDS.items())


def test_the_public_names():
    assert dir(reportgen) == ["Report", "ReportgenError", "Spec", "__version__", "build"]
    assert list(inspect.signature(reportgen.build).parameters) == ["spec", "out", "formats"]
    members = {*vars(reportgen.Report), *reportgen.Report.__annotations__}
    public = {
        "analyses",
        "findings",
        "caveats",
        "warnings",
        "tables",
        "folder",
        "files",
        "exit_status",
    }
    assert {name for name in members if name[0] != "_"} == public
