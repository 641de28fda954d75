"""The baseline: sentence-transformers on the whole paste, then a flat FAISS search.

Run as a program, it starts, answers one query, and prints the seconds that the start took.
"""

import sys
import time

_STARTED = time.perf_counter()


class PlainPipeline:
    def __init__(self, model: str, passages: int) -> None:
        import faiss
        import numpy as np
        from sentence_transformers import SentenceTransformer

        self._model = SentenceTransformer(model, device="cpu", local_files_only=True)
        size = len(self._model.encode("a"))
        # A flat search takes the same time whatever the vectors hold.
        self._index = faiss.IndexFlatIP(size)
        for _ in range(0, passages, 1000):
            self._index.add(np.random.default_rng(0).random((1000, size), dtype=np.float32))

    def answer(self, paste: str) -> object:
        return self._index.search(self._model.encode([paste], normalize_embeddings=True), 3)


if __name__ == "__main__":
    pipeline = PlainPipeline(sys.argv[1], 1000)
    print(time.perf_counter() - _STARTED)
    pipeline.answer(sys.argv[2])
