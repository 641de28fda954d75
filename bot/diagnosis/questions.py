"""Finds the catalogue entry for a question in plain words, or none."""

import re
from collections.abc import Callable, Mapping, Sequence

from index.query import RuleMatch
from knowledge.problems import Rule

SimilarRules = Callable[[str], Sequence[RuleMatch]]

_KEYWORD_WEIGHT = 0.3
_THRESHOLD = 0.56
_KEYWORDS_ALONE = 0.85
# A weaker match will do when it stands this far above the runner-up.
_WEAKER_THRESHOLD = 0.52
_CLEAR_LEAD = 0.075
_LONGEST_QUESTION = 2_000

# "How do I disable IPv6?" resembles an entry closely, and is still not about HTCondor.
_JARGON = re.compile(
    r"condor|schedd|startd|starter|shadow ?log|negotiator|collector|classad|dagman|glidein|idtoken"
    r"|central manager|access point|\bslots?\b|\bflock|\buniverse\b|accounting group|fair.?share"
    r"|\b(?:submit|execute|compute|worker|head) (?:file|node|machine|host|point)"
    r"|\b(?:request|transfer|periodic|on_exit)_\w|\b(?:my|our) (?:pool|dag|workers)\b"
    r"|\bworkers\b|\bpreempt",
    re.IGNORECASE,
)
_JOB = re.compile(r"\b(?:jobs?|dags?)\b", re.IGNORECASE)
_OTHER_JOB = re.compile(
    r"\b(?:print|cron|ci|day|dream|spark) jobs?\b|\bjob (?:interview|offer|application|market)"
    r"|github actions|gitlab|jenkins|airflow",
    re.IGNORECASE,
)


def rule_for_question(
    question: str, similar_rules: SimilarRules, rules: Mapping[str, Rule]
) -> Rule | None:
    if not _is_on_topic(question[:_LONGEST_QUESTION]):
        return None
    # The index can be a rebuild behind the rules.
    matches = [match for match in similar_rules(question) if match.id in rules]
    if not matches:
        return None
    best, *others = sorted(matches, key=_merit, reverse=True)
    stands_out = bool(others) and _merit(best) - _merit(others[0]) >= _CLEAR_LEAD
    needed = _WEAKER_THRESHOLD if stands_out else _THRESHOLD
    return rules[best.id] if _merit(best) >= needed else None


def _is_on_topic(question: str) -> bool:
    if _JARGON.search(question):
        return True
    return bool(_JOB.search(question)) and not _OTHER_JOB.search(question)


def _merit(match: RuleMatch) -> float:
    if match.similarity is None:
        return match.overlap * _THRESHOLD / _KEYWORDS_ALONE
    return (1 - _KEYWORD_WEIGHT) * match.similarity + _KEYWORD_WEIGHT * match.overlap
