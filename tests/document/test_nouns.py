import pytest

from reportgen.document.notation import Notation
from reportgen.document.nouns import OwnWords
from reportgen.document.tree import Math, Paragraph, Text

CHOSEN = {
    "instance": ["query"],
    "algorithm": ["LLM"],
    "run": ["episode"],
    "dataset": ["corpus", "corpora"],
}
NAMES = ["genetic algorithm", "cheetah-run", "instance 7"]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("An instance of 3 data sets", "A query of 3 corpora"),
        ("Instances that an algorithm’s runs solve", "Queries that an LLM’s episodes solve"),
        ("A run, or a failed run", "An episode, or a failed episode"),
        ("a genetic algorithm on cheetah-run", "a genetic algorithm on cheetah-run"),
        ("instance 7, not instance 70", "instance 7, not query 70"),
        ("the column “run” was not run", "the column “run” was not run"),
        ("rerun instance_1", "rerun instance_1"),
    ],
)
def test_our_nouns_change_with_their_articles_and_names_do_not(ours, theirs):
    assert OwnWords.of(CHOSEN, NAMES).text(ours) == theirs


def test_code_stays_and_an_article_reaches_into_bold_text():
    def line(article, noun):
        kept = [Text("run", code=True), Math("t"), Text(" runs over")]
        return [Paragraph([Text(f"{article} "), Text(noun, bold=True), *kept])]

    assert OwnWords.of(CHOSEN, []).blocks(line("an", "instance")) == line("a", "query")


def test_a_replacement_is_not_replaced_again():
    assert OwnWords.of({"instance": ["run"], "run": ["seed"]}, []).text("instance, run") == (
        "run, seed"
    )


def test_digits_and_percent_fix_a_value_but_never_hide_a_difference():
    notation = Notation(digits=1, percent=True)
    assert (notation.amount(0.75249), notation.bare(-0.0001)) == ("75.2%", "0.0")
    assert notation.difference(0.0131) == "1.3 percentage points"
    assert notation.bare_difference(-0.0002) == "−0.02"
    assert Notation(percent=True).amount(0.07) == "7%"
    assert Notation(digits=2, unit="s").amount(1234) == "1,234.00\xa0s"
