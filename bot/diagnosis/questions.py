"""Finds the catalogue entry for a question in plain words, or none."""

from collections.abc import Callable, Mapping, Sequence

from index.query import RuleMatch
from knowledge.problems import Rule

SimilarRules = Callable[[str], Sequence[RuleMatch]]

_KEYWORD_WEIGHT = 0.3
_THRESHOLD = 0.56
_KEYWORDS_ALONE = 0.85


def rule_for_question(
    question: str, similar_rules: SimilarRules, rules: Mapping[str, Rule]
) -> Rule | None:
    # The index can be a rebuild behind the rules.
    matches = [match for match in similar_rules(question) if match.id in rules]
    best = max(matches, key=_merit, default=None)
    return rules[best.id] if best and _merit(best) >= _THRESHOLD else None


def _merit(match: RuleMatch) -> float:
    if match.similarity is None:
        return match.overlap * _THRESHOLD / _KEYWORDS_ALONE
    return (1 - _KEYWORD_WEIGHT) * match.similarity + _KEYWORD_WEIGHT * match.overlap
