"""Strategies that damage a valid file a little, so that it gets past the first checks."""

import os
import re

from hypothesis import settings
from hypothesis import strategies as st

_WORD = re.compile(rb"[\w.]+")
# FUZZ=50 pytest tests/data tests/spec tests/starter -k mutated looks fifty times as hard.
_EFFORT = int(os.environ.get("FUZZ", "1"))


def examples(count):
    return settings(max_examples=count * _EFFORT)


@st.composite
def mutated(draw, originals, tokens):
    content = draw(st.sampled_from(originals))
    pieces = st.sampled_from([token.encode() for token in tokens]) | st.binary(max_size=3)
    # Hypothesis favours small integers, which would damage only the start.
    chance = draw(st.randoms(use_true_random=True))
    for piece in draw(st.lists(pieces, min_size=1, max_size=4)):
        at, lines = chance.randint(0, len(content)), content.splitlines(keepends=True) or [b""]
        line, words = chance.randrange(len(lines)), list(_WORD.finditer(content))
        match chance.choice(["splice", "word", "word", "word", "all", "drop", "copy", "cut"]):
            case "splice":
                content = content[:at] + piece + content[at + chance.randint(0, 3) :]
            case "word" if words:
                word = chance.choice(words)
                content = content[: word.start()] + piece + content[word.end() :]
            case "all" if words:
                content = content.replace(chance.choice(words)[0], piece)
            case "drop":
                content = b"".join(lines[:line] + lines[line + 1 :])
            case "copy":
                content = b"".join([*lines[:line], chance.choice(lines), *lines[line:]])
            case "cut":
                content = content[:at]
    return content


TOKENS = [
    *",;\t|\" \n\r#%*-?='{}[]\0\ufeff",
    *(
        "",
        "NA",
        "nan",
        "inf",
        "-inf",
        "1e999",
        "1e-999",
        "0",
        "-1",
        "1,5",
        "1.234",
        '"1,234"',
        "5%",
    ),
    *(
        "２",
        "²",
        "9" * 400,
        "007",
        "timeout",
        "t",
        ">60",
        "ok",
        "True",
        "Total",
        "max",
        "(s)",
        "ms",
    ),
    *("instance", "algorithm", "dataset", "run", "status", "size", "class", "optimum", "limit"),
    *("measure", "value", "time", "A", "a", "sep=;", "é", "=1+1", "# c", "null"),
]
VALID = [
    text.encode()
    for text in (
        "instance,algorithm,run,status,limit,time\n"
        "p1,A,1,ok,60,1.5\np1,A,2,ok,60,2.5\np1,B,1,timeout,60,60\np2,A,1,ok,60,3\np2,B,1,ok,60,4\n",
        "Title\n\nproblem;size;A;B\n;;s;s\np1;10;1,5;2\np2;20;3;>60\nMean;15;2;2\n",
        "dataset\tinstance\talgorithm\tmeasure\tvalue\nx\tp1\tA\ttime\t1.25\ny\tp1\tB\ttime\t2.5\n",
        ",A,B\n0,1.5,2.25\n1,3.5,4\n2,5,6.75\n",
        "# instance A B\np1 1 2\np2 3 4\n",
        "instance,size,class,optimum\np1,10,x,1\np2,20,y,2\n",
        '[{"instance": "p1", "A": 1, "B": {"x": 2}},\n{"instance": "p2", "A": null, "B": [3]}]\n',
        "@relation r\n@attribute instance string\n@attribute A real\n@data\n'p1',1\np2,?\n",
        "* Trace Record\n* instance,algorithm,\n* time\n*\np1,A,1\np2,A,2\n",
        "=opt= p1 1\n=inf= p2\n",
    )
]
