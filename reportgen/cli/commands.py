"""One function for each command; each returns the exit status."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from reportgen import pipeline
from reportgen.cli.terminal import bullets, progress_line, say, warn
from reportgen.document.formats import counted
from reportgen.document.plain import plain
from reportgen.document.prose import Prose, Templates
from reportgen.document.tree import Bullets, Paragraph
from reportgen.engine.environment import environment_of
from reportgen.engine.running import located
from reportgen.errors import ReportgenError
from reportgen.spec.hypotheses import Design
from reportgen.spec.messages import describe
from reportgen.spec_file import json_schema, open_spec
from reportgen.stats.power import sample_size
from reportgen.writers.edition import Edition


def build(arguments: Namespace) -> int:
    chosen = ",".join(arguments.format) if arguments.format else None
    with progress_line() as progress:
        report = pipeline.run_build(arguments.spec, arguments.out, chosen, progress)
    warn([*report.warnings, *report.caveats])
    bullets(report.findings)
    say()
    for name in dict.fromkeys(path.relative_to(report.folder).parts[0] for path in report.files):
        say(f"wrote {report.folder / name}")
    return report.exit_status


def check(arguments: Namespace) -> int:
    source = open_spec(arguments.spec)
    with progress_line() as progress:
        evaluation, _ = pipeline.analyse(source, progress)
        with located(source.positions):
            edition = Edition(evaluation, environment_of(source.spec), source.folder, [], progress)
            document = edition.document
    provenance = evaluation.study.provenance
    for file in provenance.files:
        say(f"read {file.name}: {counted(file.rows, 'row')}")
        bullets(f"guess: {text}" for text in (*file.guesses, *file.warnings))
    section = next(section for section in document.body if section.label == "data")
    # A closing list and its lead-in hold the guesses, which were printed file by file.
    has_guesses = isinstance(section.blocks[-1], Bullets)
    for block in section.blocks[:-2] if has_guesses else section.blocks:
        if isinstance(block, Paragraph):
            say(plain(block.content))
    say(f"analyses: {', '.join(evaluation.study.outcomes)}")
    warn([*provenance.all_warnings(), *(plain(caveat.content) for caveat in document.caveats)])
    return 0


def _design(arguments: Namespace) -> Design:
    given = {key: getattr(arguments, key) for key in Design.model_fields}
    if given["case"] is None:
        with suppress(ValueError):
            given["case"] = 2 if float(arguments.p1) > float(arguments.p0) else 1
    try:
        return Design.model_validate(
            {key: value for key, value in given.items() if value is not None}
        )
    except ValidationError as error:
        raise ReportgenError("\n".join(text for _, text in describe(error, Design, {}))) from None


def plan(arguments: Namespace) -> int:
    design = _design(arguments)
    assert design.p1 is not None
    size = sample_size(design.p0, design.p1, design.case, design.alpha, design.beta)
    prose = Prose(Templates(None), {}, {})
    for block in prose.blocks("plan.md.j2", "plan", "", design, size):
        if isinstance(block, Paragraph):
            say(plain(block.content))
    return 0


def init(arguments: Namespace) -> int:
    from reportgen.cli.init.writing import write_first_spec

    out = Path(arguments.out)
    guesses = write_first_spec([Path(file) for file in arguments.files], out, arguments.force)
    say(f"wrote {out}. Check its guesses, above all the direction:")
    bullets(guesses)
    try:
        pipeline.analyse(open_spec(out))
    except ReportgenError as error:
        raise ReportgenError(
            f"{out} needs one more thing from you before it builds:\n{error}"
        ) from None
    say(f"\nNext: reportgen build {out}")
    return 0


def verify(arguments: Namespace) -> int:
    from reportgen.cli.verify import verify

    return verify(arguments)


def schema(arguments: Namespace) -> int:
    say(json_schema().rstrip("\n"))
    return 0
