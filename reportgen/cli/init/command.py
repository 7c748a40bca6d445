"""The command `init`."""

from argparse import Namespace
from pathlib import Path

from reportgen import pipeline
from reportgen.cli.init.writing import add_transforms, expanded, write_first_spec
from reportgen.cli.terminal import bullets, say
from reportgen.errors import ReportgenError
from reportgen.spec_file import open_spec


def init(arguments: Namespace) -> int:
    out = Path(arguments.out)
    first = write_first_spec(expanded(arguments.files), out, arguments.force)
    say(
        f"wrote {out}. Check its guesses, above all the direction:"
        if first.guesses
        else f"wrote {out}."
    )
    bullets(dict.fromkeys(first.guesses))
    try:
        if first.question:
            raise ReportgenError(first.question)
        add_transforms(out, pipeline.analyse(open_spec(out))[0].study)
    except ReportgenError as error:
        raise ReportgenError(
            f"{out} needs one more thing from you before it builds:\n{error}"
        ) from None
    say(f"\nNext: reportgen build {out}")
    return 0
