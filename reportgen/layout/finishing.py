"""From the sections that a layout built to a document with no empty part or dead reference."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from reportgen.document.markup import from_author
from reportgen.document.references import without_absent
from reportgen.document.tree import (
    Block,
    Bullets,
    Conclusion,
    Document,
    Figure,
    Paragraph,
    Section,
    Table,
    walk,
)
from reportgen.engine.environment import Environment
from reportgen.errors import fault
from reportgen.layout.wording import Wording


def _filled(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        if not isinstance(block, Section):
            yield block
        elif inner := list(_filled(block.blocks)):
            yield replace(block, blocks=inner)


def _resolved(blocks: Sequence[Block], is_absent: Callable[[str], bool]) -> Iterator[Block]:
    for block in blocks:
        match block:
            case Section():
                yield replace(block, blocks=list(_resolved(block.blocks, is_absent)))
            case Bullets():
                items = (list(_resolved(item, is_absent)) for item in block.items)
                yield replace(block, items=list(filter(None, items)))
            case Table():
                caption = without_absent(block.caption, is_absent)
                whole = without_absent(block.whole_caption or [], is_absent)
                yield replace(block, caption=caption, whole_caption=whole or None)
            case Figure():
                yield replace(block, caption=without_absent(block.caption, is_absent))
            case Paragraph():
                instead = "the full results" if isinstance(block, Conclusion) else None
                if content := without_absent(block.content, is_absent, instead):
                    yield replace(block, content=content)
            case _:
                yield block


def document_title(wording: Wording) -> str:
    spec = wording.evaluation.spec
    is_authors = "title" in spec.model_fields_set
    return spec.title if is_authors else wording.prose.own_words.text(spec.title)


def _unmade(wording: Wording) -> Iterator[str]:
    """Warn of each exhibit that `show` names in vain."""
    for name, outcome in wording.outcomes.items():
        for exhibit in outcome.options.show or ():
            if (name, exhibit) not in wording.draft.made:
                need = outcome.analysis.exhibits.needs.get(exhibit)
                reason = f"it needs {need}" if need else "these data give it nothing to show"
                yield f"`show` names {exhibit!r} for {name}, which cannot be made: {reason}."


def finish(
    wording: Wording, environment: Environment, body: Sequence[Block], appendix: Sequence[Block]
) -> Document:
    spec, draft = wording.evaluation.spec, wording.draft
    parts = [list(_filled(body)), list(_filled(appendix))]

    def is_absent(label: str) -> bool:
        if label in draft.labels:
            return label not in printed
        cause = f"a template refers to {label!r}, which is not in this document."
        if own := wording.prose.templates.own:
            raise fault(str(own), None, f"{cause} Correct it.")
        raise KeyError(cause)  # a bug in the bundled templates

    # Taking a sentence out can empty a section, to which another sentence refers.
    before = None
    while before != (printed := _labels_in([*parts[0], *parts[1]])):
        parts = [list(_filled(list(_resolved(part, is_absent)))) for part in parts]
        before = printed
    unprinted = _resolved(draft.unprinted, is_absent)
    return Document(
        title=document_title(wording),
        authors=[] if spec.anonymous else spec.authors,
        date=environment.date,
        paper=spec.paper,
        layout=spec.layout,
        abstract=from_author(spec.abstract),
        body=[section for section in parts[0] if isinstance(section, Section)],
        appendix=[section for section in parts[1] if isinstance(section, Section)],
        unprinted=[exhibit for exhibit in unprinted if isinstance(exhibit, Table | Figure)],
        warnings=list(_unmade(wording)),
    )


def _labels_in(blocks: Sequence[Block]) -> set[str]:
    return {one.label for one in walk(blocks) if isinstance(one, Section | Table | Figure)}
