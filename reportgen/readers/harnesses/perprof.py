"""The tables that perprof draws its profiles from."""

import re
from typing import Any

from reportgen.readers.content import Content
from reportgen.readers.harnesses.common import NATIVE_STATUS, TIME, Record, table_of, understood
from reportgen.readers.table import Harness, InputTable
from reportgen.spec.fields import as_list
from reportgen.spec.yaml_file import read_yaml

NAME = "perprof"
_COLUMNS = {
    "name": "instance",
    "exit": NATIVE_STATUS,
    "time": "time",
    "fval": "objective",
    "primal": "primal",
    "dual": "dual",
}


def recognises(content: Content) -> bool:
    front = r"\s*---\s*\n(?:[^\n]*\n){0,12}?(algname|success|free_format|col_\w+|m..time):"
    return bool(re.match(front + r"|#Name \S+\n", content.head))


def read(content: Content) -> InputTable:
    origin, data = content.origin, content.data
    with understood(content, NAME):
        front = re.match(rb"\s*---\s*\n(.*?)^---[ \t]*$|\s*#Name +(\S+)", data, re.S | re.M)
        if not front and data.lstrip().startswith(b"---"):
            raise ValueError("its front matter does not end")
        keys: dict[str, Any] = {"algname": front[2].decode()} if front and front[2] else {}
        if front and front[1]:
            keys = read_yaml(front[1], origin.location)[0]
        success = [
            word.strip() for words in as_list(keys.get("success", "c")) for word in words.split(",")
        ]
        places = {
            header: int(keys.get(f"col_{key}", at)) - 1
            for at, (key, header) in enumerate(_COLUMNS.items(), 1)
        }
        skipped, records = data.count(b"\n", 0, front.end()) + 1 if front else 0, []
        for number, line in enumerate(data.decode().split("\n")[skipped:], skipped + 1):
            if words := line.split():
                record: Record = {
                    header: words[at] for header, at in places.items() if at < len(words)
                }
                if "time" not in record:
                    raise ValueError(f"line {number} has no time")
                records.append(
                    record
                    | {
                        "status": "ok" if record[NATIVE_STATUS] in success else "unsolved",
                        "line": number,
                    }
                )
        origin.ends_with_newline = data.endswith(b"\n")
        limit, floor = (float(keys[key]) if key in keys else None for key in ("maxtime", "mintime"))
        return table_of(
            content,
            records,
            Harness(NAME, keys.get("algname"), limit, {"time": "s"}, TIME, floor=floor),
        )
