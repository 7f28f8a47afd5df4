"""Prototypes built with a language model: the paper's way, and the hybrid's."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cohortsim.concurrency import together
from cohortsim.graph.edges import settle
from cohortsim.graph.extraction import MAX_CONCEPTS, Link, foremost
from cohortsim.graph.merging import merge
from cohortsim.graph.prototype import prototype
from cohortsim.graph.replies import Analysis, Concepts, Description, Edges, Overall, States
from cohortsim.models.gateway import Cast
from cohortsim.models.ports import Embedder
from cohortsim.models.recollection import Recollection
from cohortsim.v1.course_pb2 import Submission, Task
from cohortsim.v1.events_pb2 import Mastery, PrototypeBuilt, Record, TaskProfile

# The hybrid asks about this many of a student's latest unexplained failures, one to a task.
FAILURES_ASKED = 3


class Reading(NamedTuple):
    """What a model makes of one record, in its own words."""

    concepts: Sequence[str] = ()
    links: Sequence[Link] = ()
    bad: Sequence[str] = ()


@dataclass(frozen=True)
class Study:
    cast: Cast
    embedder: Embedder
    tasks: Mapping[str, Task]
    profiles: Mapping[str, TaskProfile]
    past_records: int
    sums_up: bool = True

    def merged(self, readings: Sequence[Reading]) -> list[Reading]:
        """Near-duplicates merge, and a name that is not among its record's concepts is dropped."""
        names = merge((name for reading in readings for name in reading.concepts), self.embedder)

        def merged_one(reading: Reading) -> Reading:
            own = {name.casefold(): names[name] for name in reading.concepts}
            links = {
                (own.get(a.casefold(), ""), kind, own.get(b.casefold(), "")) for a, kind, b in reading.links
            }
            return Reading(
                list(dict.fromkeys(own.values())),
                sorted(link for link in links if all(link) and link[0] != link[2]),
                _among(reading.bad, own),
            )

        return [merged_one(reading) for reading in readings]


class PaperStudy(Study):
    """Section 4.2: four calls for each record, then one for each concept."""

    async def describe(self, task_id: str) -> TaskProfile:
        reply = await self.cast.ask(Description, task=self.tasks[task_id])
        return TaskProfile(
            task_id=task_id, description=reply.description if reply else self.tasks[task_id].statement
        )

    async def prototype(self, counted: PrototypeBuilt, history: Sequence[Submission]) -> PrototypeBuilt:
        recent = history[-self.past_records :]
        readings = [Reading()] * (len(history) - len(recent)) + self.merged(
            await together(map(self._read, recent))
        )
        records = [
            Record(
                task_id=s.task_id,
                verdict=s.verdict,
                bad=r.bad,
                good=[c for c in r.concepts if c not in r.bad],
            )
            for s, r in zip(history, readings, strict=True)
        ]
        edges = settle(Counter(link for reading in readings for link in reading.links))
        built = prototype(counted.student_id, records, edges)
        await together(self._sum_up(state, records) for state in built.mastery)
        return built

    async def _read(self, submission: Submission) -> Reading:
        record = Recollection.of(submission, self.tasks)
        seen = {"task": record.task, "record": record}
        description = (await self.describe(submission.task_id)).description
        named = await self.cast.ask(Concepts, None, description=description, **seen)
        if not named or not (concepts := list(dict.fromkeys(named.concepts))[:MAX_CONCEPTS]):
            return Reading()
        edges = await self.cast.ask(Edges, choices=concepts)
        states = await self.cast.ask(States, None, description=description, choices=concepts, **seen)
        if states is None:  # Silence must not count as Good.
            return Reading()
        return Reading(
            concepts, [(e.source, e.relation, e.target) for e in edges.edges] if edges else [], states.bad
        )

    async def _sum_up(self, state: Mastery, records: Sequence[Record]) -> None:
        marks = [
            "Bad" if state.concept in r.bad else "Good" for r in records if state.concept in (*r.good, *r.bad)
        ]
        if not self.sums_up:
            state.summary = ", ".join(marks)
        elif reply := await self.cast.ask(Overall, concept=state.concept, marks=marks):
            state.summary = reply.summary


class HybridStudy(Study):
    """Adds to the counted prototype: one call for each task, shared by the class, and a few on failures."""

    async def describe(self, task_id: str) -> TaskProfile:
        known = self.profiles[task_id]
        reply = await self.cast.ask(Analysis, task=self.tasks[task_id])
        description = f"{reply.description} {known.description}" if reply else known.description
        return TaskProfile(task_id=task_id, description=description, concepts=known.concepts)

    async def prototype(self, counted: PrototypeBuilt, history: Sequence[Submission]) -> PrototypeBuilt:
        task_ids = sorted({submission.task_id for submission in history[-self.past_records :]})
        readings = dict(zip(task_ids, self.merged(await together(map(self._read, task_ids))), strict=True))
        records = []
        for record in counted.records:
            added = readings.get(record.task_id, Reading()).concepts
            concepts = foremost([*record.bad, *added, *self.profiles[record.task_id].stated], record.good)
            records.append(_marked(record, concepts, record.bad))
        unexplained = {
            r.task_id: index
            for index, r in list(enumerate(counted.records))[-self.past_records :]
            if r.unexplained
        }
        asked = sorted(unexplained.values())[-FAILURES_ASKED:]
        explained = await together(self._explain(records[index], history[index]) for index in asked)
        for index, record in zip(asked, explained, strict=True):
            records[index] = record
        votes = Counter({(edge.source, edge.relation, edge.target): edge.votes for edge in counted.edges})
        votes.update(link for reading in readings.values() for link in reading.links)
        return prototype(counted.student_id, records, settle(votes))

    async def _read(self, task_id: str) -> Reading:
        reply = await self.cast.ask(Analysis, task=self.tasks[task_id])
        return (
            Reading(reply.concepts, [(e.source, e.relation, e.target) for e in reply.edges])
            if reply
            else Reading()
        )

    async def _explain(self, record: Record, submission: Submission) -> Record:
        concepts, seen = [*record.bad, *record.good], Recollection.of(submission, self.tasks)
        if not concepts:
            return record
        reply = await self.cast.ask(
            States, task=seen.task, record=seen, description="", choices=sorted(concepts)
        )
        bad = _among(reply.bad, {name.casefold(): name for name in concepts}) if reply else []
        # Blaming most of a program explains nothing.
        return _marked(record, concepts, bad) if 0 < len(bad) <= len(concepts) // 2 else record


def _among(names: Iterable[str], known: Mapping[str, str]) -> list[str]:
    return list(dict.fromkeys(known[name.casefold()] for name in names if name.casefold() in known))


def _marked(record: Record, concepts: Sequence[str], bad: Sequence[str]) -> Record:
    good = [concept for concept in concepts if concept not in bad]
    return Record(task_id=record.task_id, verdict=record.verdict, good=good, bad=bad)
