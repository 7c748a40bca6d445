"""What `reportgen verify` prints."""

from argparse import Namespace
from pathlib import Path

from reportgen.cli.terminal import bullets, progress_line, say
from reportgen.document.formats import counted
from reportgen.verify import opening, recomputing

_MOST_DIFFERENCES = 30


def verify(arguments: Namespace) -> int:

    with progress_line() as progress:
        progress("recomputing")
        report = opening.open_report(Path(arguments.report))
        found = recomputing.verify(report)
    if found.differences:
        say(f"NOT VERIFIED: {counted(len(found.differences), 'difference')}.")
        left = len(found.differences) - _MOST_DIFFERENCES
        bullets(found.differences[:_MOST_DIFFERENCES] + [f"and {left:,} more"] * (left > 0))
    elif found.unjudged:
        passages = counted(found.unjudged, "passage")
        say(f"Partly verified: the results agree, but {passages} could not be judged; see below.")
    else:
        say("Verified: all that was checked agrees.")
    for heading, lines in (("Checked", found.checked), ("Not checked", found.unchecked)):
        if lines:
            say(f"\n{heading}:")
            bullets(lines)
    if arguments.extract:
        paths = recomputing.extract(report, Path(arguments.extract))
        say(f"\nwrote {', '.join(map(str, paths))}\nNext: reportgen build {paths[0]}")
    return 3 if found.differences else 0
