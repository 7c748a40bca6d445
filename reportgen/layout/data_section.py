"""The section that says what was read."""

from collections import defaultdict

from reportgen.data.summary import Provenance
from reportgen.document.builder import SectionBuilder
from reportgen.document.tree import Bullets
from reportgen.engine.running import Evaluation
from reportgen.layout.design import show_design


def _notes(provenance: Provenance) -> dict[str, list[str]]:
    """Gives each guess and warning once, with the files that it concerns."""
    notes = defaultdict(list)
    for file in provenance.files:
        for text in (*file.guesses, *file.warnings):
            notes[text].append(file.name)
    return notes | {text: [] for text in provenance.warnings}


def show_overview(section: SectionBuilder, evaluation: Evaluation) -> None:
    """`reportgen check` prints this too."""
    study = evaluation.study
    are_builds = any(one.analysis.spans_builds for one in study.outcomes.values())
    section.say("overview", study.provenance, are_builds)
    show_design(section, evaluation)


def show_data(section: SectionBuilder, evaluation: Evaluation) -> None:
    show_overview(section, evaluation)
    if notes := _notes(evaluation.study.provenance):
        section.say("reading")
        section.blocks.append(Bullets([section.render("note", *note) for note in notes.items()]))
