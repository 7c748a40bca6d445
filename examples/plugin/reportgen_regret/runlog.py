"""A reader of logs that open with `runlog 1`, and have a line of `key=value` pairs for each run."""

import pandas as pd

from reportgen.plugins import Reader

ROLES = {"solver": "algorithm", "problem": "instance", "seed": "run"}


def read(content: bytes) -> pd.DataFrame:
    runs = []
    for number, line in enumerate(content.decode().splitlines()[1:], 2):
        pairs = [word.split("=", 1) for word in line.split()]
        if any(len(pair) != 2 for pair in pairs):
            raise ValueError(f"line {number} has a word without `=`. Write it as key=value.")
        if pairs:
            runs.append(dict(pairs))
    return pd.DataFrame(runs).rename(columns=ROLES)


READER = Reader(recognises=lambda head: head.startswith(b"runlog 1"), read=read)
