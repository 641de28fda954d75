"""Codes, as JSON or for a terminal."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from knowledge.codes import Code, Lookup

if TYPE_CHECKING:
    from rich.console import Console


def code_json(code: Code) -> dict[str, object]:
    return {key: value for key, value in asdict(code).items() if value or key == "value"}


def print_lookup(console: "Console", lookup: Lookup) -> None:
    for code in lookup.codes:
        console.print(f"{code.table} {code.value} {code.name}: {code.meaning}", markup=False)
