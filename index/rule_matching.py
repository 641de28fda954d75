"""Finds the catalogue entries that a question resembles, whatever else the index holds."""

from collections import defaultdict

from index.models import Vectors
from index.query import RuleMatch
from index.snapshot import Snapshot
from index.terms import rarity, terms_of

OVERLAP_WEIGHT = 0.3  # against the cosine, in ordering the matches


class RuleMatcher:
    def __init__(self, snapshot: Snapshot) -> None:
        self._vectors = snapshot.rule_vectors
        self._rules_of_asks = snapshot.rules_of_asks()
        rule_terms = snapshot.rule_terms()
        self._rule_count = len(rule_terms)
        self._holders: dict[str, list[str]] = defaultdict(list)
        for rule, terms in rule_terms.items():
            for term in terms.split():
                self._holders[term].append(rule)

    def match(self, prose: str, vector: Vectors | None, limit: int) -> list[RuleMatch]:
        overlaps = self._overlaps(prose)
        similarities = self._similarities(vector)
        ranks = {
            rule: similarities.get(rule, 0) + OVERLAP_WEIGHT * overlaps.get(rule, 0)
            for rule in similarities | overlaps
        }
        best = sorted(ranks, key=lambda rule: (-ranks[rule], rule))[:limit]
        return [RuleMatch(rule, similarities.get(rule), overlaps.get(rule, 0)) for rule in best]

    def _overlaps(self, prose: str) -> dict[str, float]:
        holders = [self._holders.get(term, []) for term in dict.fromkeys(terms_of(prose))]
        weights = [rarity(len(rules), self._rule_count) for rules in holders]
        found: dict[str, float] = defaultdict(float)
        for rules, weight in zip(holders, weights, strict=True):
            for rule in rules:
                found[rule] += weight
        total = sum(weights)
        return {rule: min(weight / total, 1.0) for rule, weight in found.items()}

    def _similarities(self, vector: Vectors | None) -> dict[str, float]:
        similarities: dict[str, float] = {}
        if vector is not None and self._vectors:
            for ask, cosine in self._vectors.nearest(vector, len(self._vectors)).items():
                similarities.setdefault(self._rules_of_asks[ask], min(cosine, 1.0))
        return similarities
