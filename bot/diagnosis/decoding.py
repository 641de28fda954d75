"""Finds the codes in a paste. The line that a number stands in decides its table."""

import re
from collections.abc import Iterable

from knowledge.codes import Code, find_code


def decode_codes(texts: Iterable[str]) -> list[Code]:
    """The distinct codes of these records, in order of appearance."""
    values = (int(value) for text in texts for value in re.findall(r"Code (\d{1,4}) Sub", text))
    return [code for value in dict.fromkeys(values) if (code := find_code("hold", value))]
