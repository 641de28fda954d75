"""Finds the catalogue entry for a question in plain words, or none."""

from collections.abc import Callable, Mapping, Sequence

from bot.diagnosis.topic import asks_about_htcondor
from index.query import RuleMatch
from knowledge.problems import Rule

SimilarRules = Callable[[str], Sequence[RuleMatch]]

# For the best match's relevance plus its lead over the next. Set with benchmarks/accuracy.py, where
# a lower one gains about one right answer for each wrong one.
_THRESHOLD = 1.22


def rule_for_question(
    question: str, similar_rules: SimilarRules, rules: Mapping[str, Rule]
) -> Rule | None:
    if not asks_about_htcondor(question):
        return None
    # The index can be a rebuild behind the rules.
    matches = [match for match in similar_rules(question) if match.id in rules]
    if not matches:
        return None
    best, runner_up = matches[0], matches[:2][-1]
    lead = best.relevance - runner_up.relevance
    return rules[best.id] if best.relevance + lead >= _THRESHOLD else None
