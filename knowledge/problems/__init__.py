"""The catalogue of problems, harmless lines and how-tos."""

from knowledge.problems.catalogue import Catalogue, load_catalogue
from knowledge.problems.schema import Harmless, HowTo, Problem, Rule, Step

__all__ = ["Catalogue", "Harmless", "HowTo", "Problem", "Rule", "Step", "load_catalogue"]
