"""Merges concepts that differ only in their wording."""

from collections.abc import Iterable

from cohortsim.course.model import plain_name
from cohortsim.languages.concepts import CONCEPTS
from cohortsim.models.ports import Embedder

SAME_CONCEPT = 0.85


def merge(names: Iterable[str], embedder: Embedder) -> dict[str, str]:
    """Give each name its concept: a built-in one, an earlier name, or itself. Built-in ones never merge."""
    spelled = {name: plain_name(name) for name in names}
    merged = {name: name for name in CONCEPTS}
    kept = list(CONCEPTS)
    for name in sorted(set(spelled.values()) - merged.keys()):
        likeness = (embedder.embed(kept) * embedder.embed([name])).sum(axis=1)
        merged[name] = kept[likeness.argmax()] if likeness.max() >= SAME_CONCEPT else name
        if merged[name] == name:
            kept.append(name)
    return {name: merged[spelling] for name, spelling in spelled.items()}
