"""Keeps a knowledge base's file and the log in step, so that every change to it is an event."""

from collections.abc import Sequence
from pathlib import Path

from cohortsim.cac.inputs import unpacked
from cohortsim.cac.memories import Memory, append_memories, read_memories
from cohortsim.errors import InputError
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.v1.cac_events_pb2 import KnowledgeEdited, KnowledgeSaved


class Journal:
    """Changes are numbered in their subjects."""

    def __init__(self, facts: Facts, path: Path) -> None:
        self._facts, self._path, self.scope = facts, path, Scope(path.stem)
        self._changes = 0
        self._known: dict[Memory, None] = {}
        self.saves: list[KnowledgeSaved] = []
        while change := self._find(KnowledgeEdited) or self._find(KnowledgeSaved):
            self._apply(change)

    def read(self, may_be_new: bool = False) -> tuple[list[Memory], int]:
        """The file's memories, and how many lines people have added or removed since it was last seen."""
        if may_be_new and not self._path.exists():
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.touch()
            except OSError as error:
                raise InputError(f"{self._path}: {error.strerror}") from None
        memories = dict.fromkeys(read_memories(self._path))
        edited = KnowledgeEdited(
            added=[memory.message() for memory in memories if memory not in self._known],
            removed=[memory.message() for memory in self._known if memory not in memories],
        )
        if edits := len(edited.added) + len(edited.removed):
            self._record(edited)
        return list(memories), edits

    def save(self, memories: Sequence[Memory], run: str = "", next_request: str = "") -> None:
        self.read()
        if new := [memory for memory in memories if memory not in self._known]:
            added = [memory.message() for memory in new]
            self._record(KnowledgeSaved(added=added, run=run, next_request=next_request))
            append_memories(self._path, new)

    def _find(self, kind: type[KnowledgeEdited | KnowledgeSaved]) -> KnowledgeEdited | KnowledgeSaved | None:
        return self._facts.find(kind, self.scope, str(self._changes))

    def _record(self, change: KnowledgeEdited | KnowledgeSaved) -> None:
        self._facts.log.append([self.scope.event(change, str(self._changes))])
        self._apply(change)

    def _apply(self, change: KnowledgeEdited | KnowledgeSaved) -> None:
        self._changes += 1
        self._known |= dict.fromkeys(unpacked(Memory, memory) for memory in change.added)
        if isinstance(change, KnowledgeSaved):
            self.saves.append(change)
        else:
            for memory in change.removed:
                del self._known[unpacked(Memory, memory)]
