"""Large files take another parser, which must not show in values, warnings or lines."""

import pytest

from reportgen import ReportgenError
from reportgen.readers import delimited, large_files
from tests.data.reading import TIME, read

HEADER = "instance,algorithm,version,time\n"
BODY = "".join(
    f"{i:03},{a},2.10,{i * 0.37 + k:.4f}\n" for i in range(40) for k, a in enumerate("AB")
)
GERMAN = "instance;version;A;B\n" + "".join(f"p{i};2.10;1.{i:03};{i},5\n" for i in range(40))


@pytest.fixture(params=[100, 1 << 20], ids=["many blocks", "one block"])
def outcomes(project, monkeypatch, request):
    """By the small path and by the large one, and whether pandas' columns were used."""
    monkeypatch.setattr(large_files, "_BLOCK_BYTES", request.param)

    def outcome(content, rest):
        try:
            reading = read(project, content, rest)
        except ReportgenError as error:
            return str(error)
        return reading.table(), reading.data.solved.tolist(), reading.warnings, reading.guesses

    def both(content, rest=TIME):
        # A short sample, so that the oddities at the end come as a surprise.
        monkeypatch.setattr(delimited, "SAMPLE_ROWS", 3)
        small, results, original = outcome(content, rest), [], delimited.read_regular
        monkeypatch.setattr(delimited, "LARGE_BYTES", 0)
        monkeypatch.setattr(
            delimited, "read_regular", lambda *a: results.append(original(*a)) or results[-1]
        )
        return small, outcome(content, rest), bool(results[-1])

    return both


@pytest.mark.parametrize(
    ("tail", "is_fast"),
    [
        ("", True),
        ("\n\n", True),
        ("NA,NA,1,0.1", True),
        ('"x, y",A,1,2\n', True),
        (' x , A ,1, " 2" \n', False),
        ("x,A,1,\ny,A,1,n/a\nz,A,1,#N/A\n", True),
        ("x,A,1,timeout\ny,A,1,>60\n", True),
        ("x,A,1,inf\n", True),
        ("x,A,1,-2\n", True),
        ("x,A,1,1e200\n", True),
        ("x,A,1,oops\n", True),
        ("x,A,1,True\n", True),
        ("x,A,1,1_0\n", True),
        ('x,A,1,"1,5"\n', True),
        ("000,A,1,2\n", True),
        ("Zürich-1,A,1,2\nZürich-2,A,1,2\n", True),
        ("".join(f"{'long' * 12}{i},A,1,2\n" for i in range(2)), True),
        (",A,1,2\n", True),
        (",,,\nAverage,A,,2\n", True),
        (HEADER + "x,A,1,2\n", True),
        ("\nx,A,1,oops\n", False),
        ("# done,,,\n", False),
        ('"x\ny",A,1,2\nz,A,1,oops\n', False),
        ("x,A,1\n", False),
        ('"x,y",A,1,2\nz,A,1\n', False),
        ("x,A,1\ny,A,1,2,3\nz,A,1,2\n", False),
        ("x\0y,A,1,2\n", True),
    ],
)
def test_both_paths_agree(outcomes, tail, is_fast):
    small, large, was_fast = outcomes("Title\n\n" + HEADER + BODY + tail)
    assert (large, was_fast) == (small, is_fast)


@pytest.mark.parametrize("separator", ["\t", ";", "|"])
def test_other_separators(outcomes, separator):
    small, large, was_fast = outcomes((HEADER + BODY).replace(",", separator))
    assert (large, was_fast) == (small, True)
    assert large[0]["B"]["002"] == 1.74


def test_a_long_name_that_no_sample_shows_is_not_cut_short(outcomes):
    small, large, was_fast = outcomes(HEADER + BODY + "instance-1,A,1,2\ninstance-2,A,1,3\n")
    assert (large, was_fast) == (small, True)


def test_a_version_number_does_not_make_points_decimal(outcomes):
    rest = "measures: {cost: {direction: minimize}}\nalgorithms: [A, B]"
    small, large, was_fast = outcomes(GERMAN, rest)
    assert (large, was_fast) == (small, True)
    assert large[0]["A"]["p7"] == 1007
