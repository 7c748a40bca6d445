"""Release 1.0.0, whose default build of the knapsack example is the unit of several benchmarks."""

import compileall
import subprocess
import sys
from pathlib import Path

COMMIT = "26ff642"
ROOT = Path(__file__).parent.parent
_START = "import sys; sys.path[0] = sys.argv.pop(1); from reportgen.cli import run; sys.exit(run())"


def unpacked(folder: Path) -> list[str | Path]:
    """Unpacks that release into the folder, and returns its command, with today's libraries."""
    folder.mkdir(parents=True)
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, check=True, capture_output=True)
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    compileall.compile_dir(folder / "reportgen", quiet=1)
    return [sys.executable, "-c", _START, folder]
