"""One function for each command; each returns the exit status."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from reportgen import pipeline
from reportgen.cli.terminal import bullets, progress_line, say, warn
from reportgen.document.formats import counted
from reportgen.document.plain import plain
from reportgen.document.prose import Prose
from reportgen.document.templates import Templates
from reportgen.document.tree import Block, Paragraph
from reportgen.engine.running import located
from reportgen.errors import ReportgenError
from reportgen.layout.data_section import show_overview
from reportgen.names import clean
from reportgen.report import Report
from reportgen.spec.hypotheses import Design
from reportgen.spec.messages import describe
from reportgen.spec_file import json_schema, open_spec
from reportgen.stats.power import sample_size
from reportgen.writers.outputs import Outputs
from reportgen.writers.registry import chosen_formats


def _say_paragraphs(blocks: list[Block]) -> None:
    for block in blocks:
        if isinstance(block, Paragraph):
            say(plain(block.content))


def _build_once(arguments: Namespace) -> Report:
    chosen = ",".join(arguments.format) if arguments.format else None
    flags = {
        key: clean(name) for key in ("candidate", "baseline") if (name := vars(arguments)[key])
    }
    with progress_line() as progress:
        report = pipeline.run_build(
            arguments.spec,
            arguments.out,
            chosen,
            progress,
            layout=arguments.layout,
            flags=flags,
            pool=arguments.pool,
        )
    warn([*report.warnings, *report.caveats])
    bullets(report.findings)
    say()
    for name in dict.fromkeys(path.relative_to(report.folder).parts[0] for path in report.files):
        say(f"wrote {report.folder / name}")
    return report


def build(arguments: Namespace) -> int:
    if arguments.watch:
        from reportgen.cli.watching import watch

        chosen_formats(arguments.format and ",".join(arguments.format))  # no edit would mend it
        return watch(Path(arguments.spec), lambda: _build_once(arguments)._analysed.inputs)
    return _build_once(arguments).exit_status


def check(arguments: Namespace) -> int:
    source = open_spec(arguments.spec)
    with progress_line() as progress:
        analysed = pipeline.analysed(source, progress)
        evaluation = analysed.evaluation
        outputs = Outputs(evaluation, analysed.folder)
        with located(source.positions):
            front = outputs.front
            if source.spec.templates or any(one.show for one in source.spec.analyses or ()):
                outputs.compose()
    for file in evaluation.study.provenance.files:
        say(f"read {file.name}: {counted(file.rows, 'row')}")
        bullets(f"guess: {text}" for text in (*file.guesses, *file.warnings))
    show_overview(outputs.wording.root, evaluation)
    _say_paragraphs(outputs.wording.root.blocks)
    say(f"analyses: {', '.join(evaluation.study.outcomes)}")
    caveats = (plain(caveat.content) for caveat in front.caveats)
    warn([*analysed.warnings, *outputs.warnings, *front.advice, *caveats])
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
    size = sample_size(design.p0, design.p1, design.planned_case, design.alpha, design.beta)
    prose = Prose(Templates(None), {}, {})
    _say_paragraphs(prose.blocks("plan.md.j2", "plan", "", design, size))
    return 0


def init(arguments: Namespace) -> int:
    from reportgen.cli.init.command import init

    return init(arguments)


def verify(arguments: Namespace) -> int:
    from reportgen.cli.verify import verify

    return verify(arguments)


def schema(arguments: Namespace) -> int:
    say(json_schema().rstrip("\n"))
    return 0
