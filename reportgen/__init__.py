"""Compile a spec and result files into a methods-and-results document.

The names in `__all__` are the whole public interface. Every submodule is private.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from reportgen.errors import ReportgenError

if TYPE_CHECKING:
    from reportgen.pipeline import build
    from reportgen.report import Report
    from reportgen.spec_file import Spec

__version__ = "1.2.0"
__all__ = ["Report", "ReportgenError", "Spec", "__version__", "build"]

# Loaded on first use, so that `reportgen --help` does not import the numerical stack.
_HOMES = {"build": "pipeline", "Report": "report", "Spec": "spec_file"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'reportgen' has no attribute {name!r}")
    return getattr(_import_module(f"reportgen.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
