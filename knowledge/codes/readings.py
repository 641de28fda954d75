"""What a number means once its table is known, and the readings that follow from it."""

from knowledge.codes.code import Code
from knowledge.codes.loading import codes_at


def find_code(table: str, value: int) -> Code | None:
    return next(iter(codes_at(table, value)), None)
