"""Choosing the builds to read: the newest ones that `last` keeps."""

from collections.abc import Sequence

from reportgen.errors import KeyPath, SpecError, listing
from reportgen.ingest.batches import BatchReader
from reportgen.ingest.checks import offered
from reportgen.readers.files import Match
from reportgen.release_names import release_line
from reportgen.spec.experiment import Experiment


class BuildChoice:
    """Decides by the paths where they name the builds, so that old files are never opened."""

    def __init__(self, spec: Experiment, matches: Sequence[list[Match]]) -> None:
        self.spec = spec
        self.in_paths = [
            release_line(list(filter(None, {m.readings[0].get("algorithm") for m in found})))
            for found in matches
        ]
        self.unread: set[str] = set()
        for index, builds in enumerate(self.in_paths):
            self._pass_over(builds, spec.results[index].last)

    def _pass_over(self, builds: list[str], last: int | None) -> None:
        if last:
            declared = {algorithm.name for algorithm in self.spec.algorithms or []}
            self.unread.update(set(builds[:-last]) - declared)

    def settle(self, readers: list[BatchReader]) -> None:
        """Decides for the entries whose builds are named inside the files."""
        for index, source in enumerate(self.spec.results):
            if not source.last or self.in_paths[index]:
                continue
            own = [reader for reader in readers if reader.roles.options is source]
            names = offered(own, "algorithm")
            if not (builds := release_line(names)):
                key: KeyPath = ("results", index, "last")
                message = (
                    f"cannot tell which of {listing(names)} are the newest: they are not "
                    "versions or dates (year first). Select them under `algorithms` instead."
                )
                raise SpecError((key, message))
            self._pass_over(builds, source.last)
