"""The files of a long history are read quickly, and as each would be read alone."""

import pytest

import reportgen
from reportgen.ingest import sources
from reportgen.ingest.load import load
from reportgen.readers.files import Folder
from reportgen.spec_file import open_spec
from tests.data.test_designs import plain

SPEC = 'results: ["n/{algorithm}.csv"]\nmeasures: {time: {direction: minimize}}\n'
HEADER = "instance,run,time,status\n"


def outcome(project):
    try:
        loaded = load(open_spec(project.spec).spec, Folder(project.folder))
    except reportgen.ReportgenError as error:
        return str(error)
    return plain(loaded.data.runs), loaded.provenance


@pytest.mark.parametrize(
    "rows",
    [
        "p,01,1.500,ok\nq,2,1e-3,ok\n",
        "p,1,1.5,ok\r\nq,1,2,timeout\r\n",
        "p , 1, 1.5 , ok\nq  r,1,2,ok\n",
        "p,1,,ok\nq,1,timeout,ok\n",
        "p,1,1_0,ok\n",
        "p,1,1e999,ok\nq,1,1e200,ok\n",
        "p,1,1.2.3,ok\n",
        'p,1,"1,5",ok\n',
        "p,1,1,5,ok\n",
        "p,1,1,ok\nq,1,2",
        "p,1,1,ok\n# a note,,,\n\nq,1,2,ok\n",
        "p,1,1,ok\nTotal,,1,\n",
        f"p,1,1,ok\n{HEADER}q,1,2,ok\n",
        "name,-,(s),-\np,1,1,ok\n",
        "é,1,1,ok\n",
        "",
    ],
)
def test_a_file_among_many_is_read_as_it_would_be_alone(project, monkeypatch, rows):
    project.write("spec.yaml", SPEC)
    for build in range(12):
        project.write(f"n/1.{build}.csv", f"{HEADER}p,1,{build}.25,ok\nq,1,3,ok\n")
    project.write("n/1.7.csv", (HEADER + rows).encode())
    examined, read_table = [], sources.read_table
    monkeypatch.setattr(sources, "read_table", lambda *a: examined.append(1) or read_table(*a))
    quickly = outcome(project)
    assert len(examined) <= 2
    monkeypatch.setattr(sources, "_MANY_FILES", 99)
    assert quickly == outcome(project)
