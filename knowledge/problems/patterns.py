"""Compiles rules' patterns. RE2 takes linear time, whoever wrote the pattern."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import re2


def _options() -> Any:
    options = re2.Options()
    options.case_sensitive = False
    options.log_errors = False
    return options


@cache
def compile_pattern(pattern: str) -> Any:
    """Raises re2.error for a pattern that RE2 does not accept."""
    return re2.compile(pattern, _options())


class PatternSet:
    """Finds which of many patterns match a text, without trying each in turn.

    RE2 works out the literal pieces that each pattern needs, looks for all of them in one pass,
    and runs only the patterns whose pieces are there.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns = list(dict.fromkeys(patterns))
        self._filter = re2.Filter()
        options = _options()
        for pattern in self._patterns:
            self._filter.Add(pattern, options)
        if self._patterns:
            self._filter.Compile()

    def matching(self, text: str) -> list[str]:
        found = self._filter.Match(text) if self._patterns else None
        return [self._patterns[index] for index in found or ()]
