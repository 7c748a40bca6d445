"""The command line. Private."""

from reportgen.cli.entry import main, run

__all__ = ["main", "run"]
