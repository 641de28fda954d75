"""Gathers candidates from FTS5 and FAISS, and scores them on a scale that all queries share.

Printed lines are matched by keywords alone, and the asker's words by keywords and meaning.
benchmarks/search.py measures the effect of any weight or threshold here.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from index.encoder import QueryEncoder
from index.models import Vectors
from index.passages import REFERENCE_KINDS
from index.query import Query
from index.signals import KeywordSignals, keyword_signals
from index.snapshot import IndexedDocument, Snapshot
from index.wanted import Wanted

CANDIDATES = 40  # documents from FTS5, and as many passages from FAISS

OPENING_WEIGHT = 0.75  # within the keyword score of prose; the rest is BM25
MEANING_WEIGHT = 0.5  # within the score of prose; the rest is keywords
LINE_WEIGHT = 0.5  # within the score of printed lines; the rest is BM25
UNANSWERED_FACTOR = 0.7
REFERENCE_FACTOR = 0.8  # these are written as lists of key words, which flatters them

# What a hit must reach to be shown unasked: by a printed line, or by the asker's words.
CONVINCING_LINE = 0.62  # above what boilerplate such as a traceback's first line reaches
CONVINCING_WORDS = 0.3
CONVINCING_MEANING = 0.55
CONVINCING_WORDS_ALONE = 0.55  # without a model
FEWEST_WORDS = 3


@dataclass(frozen=True, slots=True)
class Scored:
    document: IndexedDocument
    score: float  # 0 to 1
    is_convincing: bool


def rank(
    snapshot: Snapshot,
    encoder: QueryEncoder | None,
    query: Query,
    without_kinds: Collection[str] = (),
    least: int = 0,
) -> list[Scored]:
    """The candidates, best first. `least` widens the search for a caller that wants many."""
    wanted = Wanted.of(query, snapshot)
    count = max(CANDIDATES, least)
    ids = set(snapshot.best_by_keywords(wanted.rarest, count))
    vector = encoder.encode(wanted.question) if encoder and wanted.question else None
    meanings = {} if vector is None else _meanings(snapshot, vector, ids, count)
    scored = [
        _score(wanted, document, keyword_signals(wanted, document, snapshot.mean_length), meanings)
        for document in snapshot.documents(ids | meanings.keys())
        if document.kind not in without_kinds
    ]
    return sorted(scored, key=lambda each: (-each.score, each.document.id))


def _meanings(snapshot: Snapshot, vector: Vectors, ids: set[int], count: int) -> dict[int, float]:
    """For these documents and the nearest: the mean cosine of their gist and their best passage."""
    vectors = snapshot.passage_vectors
    if not vectors:
        return {}
    nearest = snapshot.owners(vectors.nearest(vector, count))
    owners = snapshot.passages_of(ids.union(nearest.values()))
    passages = vectors.get(list(owners))
    cosines = (passages @ vector).tolist()
    rows = defaultdict(list)
    for row, document in enumerate(owners.values()):
        rows[document].append(row)
    meanings = {}
    for document, own in rows.items():
        gist = passages[own[:2]].sum(axis=0)  # the title and the opening
        cosine = float(gist @ vector / np.sqrt(gist @ gist))
        meanings[document] = min(max((cosine + max(cosines[row] for row in own)) / 2, 0), 1)
    return meanings


def _score(
    wanted: Wanted, document: IndexedDocument, signals: KeywordSignals, meanings: dict[int, float]
) -> Scored:
    meaning = meanings.get(document.id)
    words = _mix(signals.opening, signals.prose, OPENING_WEIGHT)
    prose = words if meaning is None else _mix(meaning, words, MEANING_WEIGHT)
    log = _mix(signals.line, signals.log, LINE_WEIGHT)
    score = _mix(prose, log, wanted.prose_share)
    score *= UNANSWERED_FACTOR if document.unanswered else 1
    score *= REFERENCE_FACTOR if document.kind in REFERENCE_KINDS else 1
    if meaning is None:
        prose_convinces = words >= CONVINCING_WORDS_ALONE
    else:
        prose_convinces = words >= CONVINCING_WORDS and meaning >= CONVINCING_MEANING
    # "Any idea why?" beside a log must not bring up the threads that asked the same.
    prose_counts = len(wanted.prose) >= FEWEST_WORDS and wanted.prose_share >= 0.5
    convinces = signals.line >= CONVINCING_LINE or (prose_counts and prose_convinces)
    return Scored(document, score, convinces)


def _mix(first: float, second: float, weight: float) -> float:
    return weight * first + (1 - weight) * second
