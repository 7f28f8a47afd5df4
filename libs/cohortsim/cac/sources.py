"""What a teacher can draw on: a question's explanation, and the textbook."""

import textwrap
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from cohortsim.cac.memories import LONGEST
from cohortsim.cac.words import sentences, stems
from cohortsim.course.questions import Question
from cohortsim.models.ports import Embedder, VectorStore

# A textbook's sentence must be this like the answered question, or a pass with it would be luck.
LEAST_LIKENESS = 0.5
FROM_EACH = 3


class Excerpt(NamedTuple):
    text: str
    source: str
    # Sentences of one passage are one piece of knowledge, named by the first.
    component: str


class Sources:
    def __init__(
        self, embedder: Embedder, open_store: Callable[[int], VectorStore], textbook: Sequence[str]
    ) -> None:
        self._embedder, self._open_store = embedder, open_store
        self._book = [
            each for line, text in enumerate(textbook, 1) for each in _excerpts(text, f"textbook:{line}")
        ]

    def about(self, question: Question) -> list[Excerpt]:
        """The explanation's best sentences, and then the textbook's."""
        assert question.answer is not None
        [topic] = self._embedder.embed([f"{question.stem} {question.options[question.answer]}"])

        def likeness(excerpt: Excerpt) -> float:
            return float(self._embedder.embed([excerpt.text])[0] @ topic)

        own = _excerpts(question.explanation, f"explanation:{question.question_id}")
        near = (
            [self._book[place] for place in self._index.nearest(topic, 2 * FROM_EACH)] if self._book else []
        )
        found: dict[str, Excerpt] = {}
        for each in sorted(own, key=likeness, reverse=True)[:FROM_EACH]:
            found.setdefault(each.text.casefold(), each)
        for each in near:
            if likeness(each) >= LEAST_LIKENESS:
                found.setdefault(each.text.casefold(), each)
        return list(found.values())

    def close(self) -> None:
        if "_index" in vars(self):
            self._index.close()

    @cached_property
    def _index(self) -> VectorStore:
        vectors = self._embedder.embed([each.text for each in self._book])
        index = self._open_store(vectors.shape[1])
        index.add(vectors)
        return index


def _excerpts(passage: str, source: str) -> list[Excerpt]:
    """A heading of one word names its passage, and is no fact."""
    parts = sentences(passage, LONGEST)
    return [
        Excerpt(text, source, textwrap.wrap(parts[0], 120)[0].rstrip(".:"))
        for text in parts
        if len(parts) == 1 or len(stems(text)) > 1
    ]
