"""Gathers candidates from FTS5 and FAISS, and scores them on a scale that all queries share."""

from collections import Counter
from dataclasses import dataclass

from index.encoder import QueryEncoder
from index.query import Query
from index.snapshot import IndexedDocument, Snapshot
from index.terms import line_term, rarity, terms_of, terms_of_masked
from knowledge.masking import mask


@dataclass(frozen=True, slots=True)
class Scored:
    document: IndexedDocument
    score: float


def rank(
    snapshot: Snapshot, encoder: QueryEncoder | None, query: Query, count: int
) -> list[Scored]:
    errors = [mask(line) for line in query.errors[:8]]
    lines = errors + [mask(line) for line in query.context[:30]]
    terms = {*terms_of(query.prose[:2000]), *(t for line in lines for t in terms_of_masked(line))}
    frequencies = snapshot.frequencies([*terms, *map(line_term, errors)])
    weights = {term: rarity(frequencies.get(term, 1), snapshot.document_count) for term in terms}
    ids = set(snapshot.best_by_keywords(sorted(frequencies, key=frequencies.__getitem__)[:24], 40))
    text = query.prose[:400] if not errors else errors[0][:400]
    cosines: dict[int, float] = {}
    vectors = snapshot.passage_vectors
    if text and encoder and vectors and (vector := encoder.encode(text)) is not None:
        ids.update(snapshot.owners(vectors.nearest(vector, 40)).values())
        owners = snapshot.passages_of(ids)
        for owner, cosine in zip(owners.values(), vectors.get(list(owners)) @ vector, strict=True):
            cosines[owner] = max(cosines.get(owner, 0), float(cosine))
    scored = []
    for document in snapshot.documents(ids):
        counts = Counter(f"{document.title_terms} {document.text_terms}".split())
        damping = 0.5 + 0.5 * counts.total() / snapshot.mean_length
        found = sum(weights[t] * counts[t] / (counts[t] + damping) for t in terms)
        share = found / (sum(weights.values()) or 1)
        scored.append(Scored(document, share + 0.4 * cosines.get(document.id, 0)))
    return sorted(scored, key=lambda entry: -entry.score)[:count]
