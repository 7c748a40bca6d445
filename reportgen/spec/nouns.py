"""The words that a study has for its parts."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from reportgen.spec.fields import Model, Name, as_list


def _forms(value: Any) -> Any:
    forms = as_list(value)
    if len(forms) not in (1, 2):
        raise ValueError("write one word, or [singular, plural]")
    return forms


_Noun = Annotated[list[Name], Field(min_length=1, max_length=2), BeforeValidator(_forms)]


class Nouns(Model):
    """Each is a word, or its singular and plural as a list."""

    instance: _Noun | None = None
    """Replaces the word instance, as in `task`."""
    algorithm: _Noun | None = None
    """Replaces the word algorithm, as in `model`."""
    run: _Noun | None = None
    """Replaces the word run, as in `seed`."""
    dataset: _Noun | None = None
    """Replaces the words data set, as in `benchmark`."""
