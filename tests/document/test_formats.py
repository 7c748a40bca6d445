import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reportgen.document import formats
from reportgen.document.measuring import DENSE_WIDTH
from reportgen.document.tables import Column, Grid, intervals


def value_of(text):
    return float(text.replace(",", "").replace("−", "-").rstrip("%"))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1234567.8, "1,234,568"),
        (-0.012345, "−0.01235"),
        (3, "3"),
        (9.99996, "10.00"),
        (2e-7, "2.00\xa0×\xa010⁻⁷"),
        (None, "–"),
        (-math.inf, "−∞"),
    ],
)
def test_numbers(value, text):
    assert formats.number(value) == text


@given(st.floats(1e-4, 0.99), st.sampled_from([0.01, 0.025, 0.05]))
def test_a_printed_p_value_lies_on_its_own_side_of_alpha(p, alpha):
    for value in (p, alpha * 1.004, alpha * 0.996):
        assert (value_of(formats.p_value(value, alpha)) <= alpha) == (value <= alpha * (1 + 1e-12))


def test_only_all_is_100_percent_and_a_share_keeps_its_side_of_the_claim():
    assert [formats.percent(share) for share in (1, 0.996, 0.99999, 0.004, 0)] == [
        "100%",
        "99.6%",
        ">\xa099.9%",
        "0.4%",
        "0%",
    ]
    assert formats.percent(0.7996, 0.8) == "79.96%"
    assert formats.ratio(1.0504, 1.05) == "1.0504"


def test_a_column_shows_the_digits_that_tell_its_values_apart():
    values = [142360.12, 142360.57]
    assert list(map(formats.aligned(values), values)) == ["142,360.12", "142,360.57"]


def test_an_interval_that_excludes_zero_does_not_seem_to_touch_it():
    assert intervals("x", [(0.0012, 171.3)], resolution=12).cell(0) == "[0.001, 171.3]"


def test_a_wide_table_is_split_with_every_column_and_its_key():
    columns = [
        Column("Name", ["x"]),
        *(Column(f"c{n}", [123456.0], formats.number) for n in range(40)),
    ]
    parts = list(Grid(columns, keeps_columns=True).parts())
    assert [one.header for one in Grid(columns).printed][3:7] == ["c2", "c3", "c36", "c37"]
    assert [column.header for part in parts for column in part[1:]] == [f"c{n}" for n in range(40)]
    assert all(part[0].header == "Name" for part in parts)
    assert all(sum(column.narrowest + 1.5 for column in part) <= DENSE_WIDTH for part in parts)


def test_a_long_table_prints_its_extremes_and_keeps_every_row_for_the_csv():
    grid = Grid([Column("n", list(range(1000)), formats.number)])
    assert grid.printed[0].cells[14:17] == ["14", None, "985"]
    assert len(grid.raw_columns()[0][1]) == 1000
