"""Sources on the local disk."""

from pathlib import Path

from knowledge.errors import BadInputError
from knowledge.sources.json_lines import read_json_lines
from knowledge.sources.kind import Kind, Reading
from knowledge.sources.text import decode
from knowledge.store import Source


class Files(Kind):
    name = "files"

    def recognise(self, location: str) -> Source | None:
        path = Path(location).expanduser().absolute()
        return Source(path.stem, self.name, str(path))

    def check(self, source: Source) -> str:
        if not Path(source.location).is_file():
            raise BadInputError(f"{source.location} is not a file.")
        return "JSON Lines"

    def read(self, reading: Reading) -> None:
        path, shelf = Path(reading.source.location), reading.shelf
        fingerprint = str(path.stat().st_mtime_ns)
        if shelf.fingerprints().get(path.name) != fingerprint:
            documents = read_json_lines(decode(path.read_bytes()), path.name, shelf.skip)
            shelf.put(path.name, fingerprint, documents)
