"""Cells that hold another separator must not be cut into pieces that pass for results."""

import pytest

from tests.data.reading import read, refusal

TABLE = {
    "my A": {"p1": 1120.93, "p2": 1586.43, "p3": 1686.05},
    "my B": {"p1": 1962.69, "p2": 1909.85, "p3": 1201.9},
}
TITLES = ["", "Results of March\n"]


def written(separator, group="", point=",", form="{}", headers=tuple(TABLE)):
    def cell(value):
        return form.format(f"{value:_.2f}".replace(".", point).replace("_", group))

    rows = [[name, *(cell(column[name]) for column in TABLE.values())] for name in TABLE["my A"]]
    return "".join(separator.join(row) + "\n" for row in [["instance", *headers], *rows])


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("group", [" ", "\xa0", "\u202f", "\u2009"])
@pytest.mark.parametrize("separator", [";", "\t", "|"])
def test_thousands_spaces_with_decimal_commas(project, separator, group, title):
    assert read(project, title + written(separator, group)).table() == TABLE


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("separator", [",\t", ", ", "; "])
def test_padding_after_the_separator(project, separator, title):
    table = read(project, title + written(separator, point=".", headers=["2.9", "2.10"])).table()
    assert table == {"2.9": TABLE["my A"], "2.10": TABLE["my B"]}


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("headers", [("my A", "my B"), ("A (a, b)", "B (a, b)")])
@pytest.mark.parametrize("form", ["€ {}", "0:01:{}"])
@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_cell_that_is_more_than_a_number_is_refused_whole(
    project, separator, form, headers, title
):
    message = refusal(read, project, title + written(separator, form=form, headers=headers))
    assert repr(headers[0]) in message


@pytest.mark.parametrize("separator", [",", "   "])
def test_a_title_that_holds_the_separator_is_not_the_header(project, separator):
    rows = [["problem", "2-opt", "3opt"], ["p1", "1.5", "2"], ["p2", "3", "4"], ["p3", "5", "6"]]
    content = "Run on 3 May, 2024\n\n" + "".join(separator.join(row) + "\n" for row in rows)
    assert read(project, content).table()["3opt"] == {"p1": 2, "p2": 4, "p3": 6}


def test_a_first_row_of_data_with_words_is_not_the_header(project):
    message = refusal(read, project, "p1,easy,12.5,11\np2,hard,30.1,29\np3,easy,7,8\n")
    assert "results.csv:1: the first row holds numbers" in message


@pytest.mark.parametrize("above", ["", "Our three releases\n", "# seed 42, v1.2\n"])
def test_releases_beside_a_column_of_problems_are_the_header(project, above):
    reading = read(project, above + "problem 2.9 2.10\np1 1.5 2\np2 3 4\n")
    assert reading.table() == {"2.9": {"p1": 1.5, "p2": 3}, "2.10": {"p1": 2, "p2": 4}}


@pytest.mark.parametrize("form", ["{} ± 0,2", "{} (0,3)", "{}*"])
@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_deviation_or_a_star_is_read_past(project, separator, form):
    reading = read(project, written(separator, form=form))
    assert reading.table() == TABLE and "leading number" in reading.guesses
