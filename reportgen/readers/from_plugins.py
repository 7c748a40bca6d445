"""Reading a file with a plug-in's reader."""

from dataclasses import replace

import pandas as pd

from reportgen.plugins.installed import Plugin, installed, load, working
from reportgen.readers.frames import read_frame
from reportgen.readers.table import InputTable, Origin

_SHOWN_BYTES = 1 << 16


def _recognising(origin: Origin, raw: bytes) -> Plugin | None:
    found = []
    for plugin, reader in working("reader"):
        try:
            if reader.recognises(raw[:_SHOWN_BYTES]):
                found.append(plugin)
        except Exception as error:
            origin.warn(f"The {plugin} failed to examine this file ({type(error).__name__}).")
    if len(found) > 1:
        cause = f"both the {found[0]} and the {found[1]} recognise this file."
        raise origin.fault(None, f"{cause} Choose one with `format`.")
    return found[0] if found else None


def read_with_plugin(origin: Origin, raw: bytes, named: str | None) -> InputTable | None:
    """Returns None unless a plug-in has the named format or, without one, recognises the file."""
    plugin = installed("reader").get(named) if named else _recognising(origin, raw)
    if plugin is None:
        return None
    try:
        frame = load(plugin).read(raw)
    except ValueError as error:
        raise origin.fault(None, f"the {plugin} cannot read this file: {error}") from error
    if not isinstance(frame, pd.DataFrame):
        raise plugin.broken("`read` returned no DataFrame")
    origin.plugin = plugin.name
    origin.guess(f"Read by the {plugin}.")
    return replace(read_frame(origin, frame), has_summaries=False)
