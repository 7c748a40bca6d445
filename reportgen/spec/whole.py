"""A whole spec, as the core sees it: without knowing the kinds of analysis."""

from collections.abc import Sequence
from typing import Any, Literal

from reportgen.spec.experiment import Experiment
from reportgen.spec.options import Options


class WholeSpec(Experiment):
    layout: Literal["full", "brief"] = "full"
    """`brief` is one section for a paper: findings, methods in a paragraph, and main exhibits."""
    analyses: Sequence[Options] | None = None


def as_content(spec: WholeSpec) -> dict[str, Any]:
    """Returns what was written, as plain values."""
    content = spec.model_dump(exclude_unset=True, exclude_none=True)
    if spec.analyses:
        written = zip(spec.analyses, content["analyses"], strict=True)
        content["analyses"] = [{"kind": options.kind} | given for options, given in written]
    return content
