"""What `/condor` and `condorbot code` make of a query."""

from dataclasses import dataclass
from typing import Literal

from knowledge.codes.code import Code
from knowledge.codes.loading import codes_at, find_named

Kind = Literal["codes", "listing", "help", "undefined", "unknown-name", "not-a-lookup"]


@dataclass(frozen=True, slots=True)
class Lookup:
    kind: Kind
    codes: tuple[Code, ...] = ()
    message: str = ""
    suggestions: tuple[str, ...] = ()  # queries that work


def look_up(query: str) -> Lookup:
    match query.split():
        case [table, value] if value.isdecimal() and (codes := codes_at(table, int(value))):
            return Lookup("codes", tuple(codes))
        case [name]:
            code = find_named(name)
            return Lookup("codes", (code,)) if code else Lookup("unknown-name")
    return Lookup("not-a-lookup")
