"""What `reportgen verify` prints."""

from argparse import Namespace
from pathlib import Path
from shlex import quote

from reportgen.cli.terminal import bullets, progress_line, say
from reportgen.document.formats import counted, series
from reportgen.plugins.installed import Plugin
from reportgen.verify import checking
from reportgen.verify.checking import Verification
from reportgen.verify.extracting import extract
from reportgen.verify.opening import open_report
from reportgen.verify.plugins import RecordedPlugins

_MOST_DIFFERENCES = 30


def _headline(found: Verification, absent: list[Plugin]) -> str:
    if found.differences:
        return f"NOT VERIFIED: {counted(len(found.differences), 'difference')}."
    if absent:
        packages = series(dict.fromkeys(f"{one.package} {one.version}" for one in absent))
        return f"Partly verified: some of its results cannot be checked without {packages}."
    if found.corrected:
        return "Partly verified: some of its results have since been corrected; the rest agree."
    if found.unjudged:
        return "Partly verified: the results agree, but some of the text could not be judged."
    return "Verified: the results and the text agree with the data."


def verify(arguments: Namespace) -> int:
    with progress_line() as progress:
        progress("recomputing")
        report = open_report(Path(arguments.report))
        found = checking.verify(report)
    say(_headline(found, RecordedPlugins(report.manifest.plugins).absent))
    left = len(found.differences) - _MOST_DIFFERENCES
    bullets(found.differences[:_MOST_DIFFERENCES] + ([f"and {left:,} more"] if left > 0 else []))
    is_whole = not (found.differences or found.corrected or found.unjudged)
    for heading, lines in {
        "Corrected since its release": found.corrected,
        "Findings, as recomputed": [] if is_whole else found.findings,
        "Caveats, as recomputed": [] if is_whole else found.caveats,
        "Checked": found.checked,
        "Not checked": found.unjudged + found.unchecked,
    }.items():
        if lines:
            say(f"\n{heading}:")
            bullets(lines)
    if arguments.extract:
        paths = extract(report, Path(arguments.extract))
        flags = "".join(f" --{key} {quote(name)}" for key, name in report.manifest.flags.items())
        say(f"\nwrote {', '.join(map(str, paths))}\nNext: reportgen build {paths[0]}{flags}")
    return 3 if found.differences or (arguments.strict and not is_whole) else 0
