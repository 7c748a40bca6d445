import ast
import inspect
import itertools
import textwrap
from dataclasses import is_dataclass
from typing import get_type_hints

import pytest

import reportgen
from reportgen import plugins
from reportgen.analyses.registry import KINDS
from reportgen.document.dialect import bundled_macros
from reportgen.engine.results import stored_fields
from reportgen.resources import PACKAGE, TEMPLATES
from reportgen.spec.markers import parts_of

# Each may import only from the layers before it.
LAYERS = [
    {"errors", "limits", "names", "release_names", "resources"},
    {"source_date"},
    {"stats"},
    {"plugins"},
    {"spec", "figures"},
    {"data", "document"},
    {"readers", "engine"},
    {"ingest", "analyses", "layout"},
    {"spec_file", "writers"},
    {"verify", "report"},
    {"pipeline"},
    {"cli"},
    {"__init__", "__main__"},
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}
# Within the layers: statistics know no spec, file or prose, and only two parts know the kinds.
FORBIDDEN = {"document": {"stats"}, "stats": {"names", "resources"}, "writers": {"analyses"}}
CORE = ("engine", "layout", "document", "writers", "spec")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0)
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            parts = [(prefix + alias.name).split(".") for alias in node.names]
            yield from (p[1] for p in parts if p[0] == "reportgen" and p[1] != "__version__")


@pytest.mark.parametrize("part", sorted(DEPTH))
def test_imports_run_one_way(part):
    paths = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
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
    assert all(kind.kind == name for name, kind in KINDS.items())


@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_has_the_macros_that_the_core_calls(kind):
    wanted = {"title", "mention", "methods_title", "methods", "brief_methods"}
    wanted |= {"why"} if KINDS[kind].default else set()
    template = f"analyses/{kind}.md.j2"
    assert wanted <= set(bundled_macros(template))


def test_the_core_names_no_kind_and_guesses_at_no_attribute():
    kinds = set(KINDS) - set(reportgen.Spec.model_fields)  # `factors` is also a top-level key
    for path in (path for part in CORE for path in PACKAGE.glob(f"{part}/**/*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            assert not (isinstance(node, ast.Constant) and node.value in kinds), path
            if path.parent.name in ("engine", "layout"):
                assert not (isinstance(node, ast.Name) and node.id == "hasattr"), path


def stored_classes(cls):
    yield cls
    hints = get_type_hints(cls)
    for field in stored_fields(cls):
        for inner in filter(is_dataclass, parts_of(hints[field.attribute])):
            yield from stored_classes(inner)


def documented_fields(cls):
    for base in filter(is_dataclass, cls.__mro__):
        body = ast.parse(textwrap.dedent(inspect.getsource(base))).body[0].body
        for node, after in itertools.pairwise(body):
            if isinstance(node, ast.AnnAssign) and isinstance(after, ast.Expr):
                yield node.target.id


@pytest.mark.parametrize("kind", KINDS)
def test_every_key_of_a_result_has_a_line_of_documentation(kind):
    for cls in set(stored_classes(KINDS[kind].result)):
        stored = {field.attribute for field in stored_fields(cls)}
        assert not stored - set(documented_fields(cls)), cls.__name__


def test_template_lines_fit_on_a_screen():
    for path in TEMPLATES.rglob("*.j2"):
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
            assert len(line) <= 100 or line.startswith("$$"), f"{path.name}:{number}"


def test_the_public_names():
    assert plugins.__all__ == ["Analysis", "Finding", "Measure", "PValue", "Reader", "Share"]
    assert dir(reportgen) == ["Report", "ReportgenError", "Spec", "__version__", "build"]
    assert list(inspect.signature(reportgen.build).parameters) == ["spec", "out", "formats"]
    members = {*vars(reportgen.Report), *reportgen.Report.__annotations__}
    public = {
        "analyses",
        "findings",
        "caveats",
        "warnings",
        "tables",
        "figures",
        "to_html",
        "write",
        "folder",
        "files",
        "exit_status",
    }
    assert {name for name in members if name[0] != "_"} == public
