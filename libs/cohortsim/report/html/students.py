"""The sections about students: mastery, one concept graph, and learning curves. They need the log."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from statistics import fmean
from typing import Self

import numpy as np

from cohortsim.errors import NotFoundError
from cohortsim.report.html.charts import Curve, curves, heatmap
from cohortsim.report.html.concept_graph import concept_graph
from cohortsim.report.html.page import Chart, Section, counted
from cohortsim.report.html.tally import MOST_STUDENTS, Tally
from cohortsim.runs.run import Run
from cohortsim.v1.events_pb2 import BehaviorsPredicted, GraphFitted, HistorySealed, PrototypeBuilt

MOST_CONCEPTS, MOST_CURVES, MOST_OPPORTUNITIES, FEWEST_ON_A_POINT = 24, 4, 12, 5
NO_LOG = "Not shown: it is drawn from the log, and a run on a server or on questions keeps none here."


@dataclass
class Students:
    """An even sample of those simulated, so that a page costs the same for any number."""

    mastery: dict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    # Real students' only.
    prototypes: dict[str, PrototypeBuilt] = field(default_factory=dict)
    levels: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, runs: Sequence[Run], total: int, student: str | None) -> Self:
        sample = cls()
        for run in runs:
            graph = run.facts.find(GraphFitted, run.scope.whole_snapshot) or GraphFitted()
            sample.levels |= {concept.name: concept.level for concept in graph.concepts}
            sample._meet(run, max(1, -(-total // MOST_STUDENTS)))
        for run in runs[:1]:
            histories = run.facts.need(HistorySealed, run.scope.whole_snapshot).histories
            if (
                not sample.prototypes
            ):  # Synthetic learners have none, so those of the class behind them stand in.
                for name in sorted(histories)[:: len(histories) // MOST_STUDENTS + 1]:
                    sample._recall(run, name, histories[name])
            if student and student in histories:
                sample._recall(run, student, histories[student])
        if student and student not in sample.prototypes:
            raise NotFoundError(f"student {student!r} has no history here, and so no concept graph")
        return sample

    def _meet(self, run: Run, step: int) -> None:
        for subject in run.requests[::step]:
            attempts = (
                run.facts.find(BehaviorsPredicted, run.scope, subject) or BehaviorsPredicted()
            ).attempts
            # The learners at a batch's ends have other attempts in batches that a sample passes over.
            names = list(dict.fromkeys(attempt.student_id for attempt in attempts))
            whole = set(names[1:-1] if step > 1 and len(names) > 2 else names)
            for attempt in (attempt for attempt in attempts if attempt.student_id in whole):
                known = self._recall(run, attempt.student_id, attempt.history)
                states = known.mastery if known else attempt.mapping.concepts
                if states and not (known and attempt.student_id in self.mastery):
                    self.mastery[attempt.student_id] |= {state.concept: state.level for state in states}

    def _recall(self, run: Run, student: str, history: str) -> PrototypeBuilt | None:
        if history and student not in self.prototypes:
            found = (
                run.facts.find(PrototypeBuilt, scope, history)
                for scope in (run.scope, run.scope.whole_snapshot)
            )
            if prototype := next(filter(None, found), None):
                self.prototypes[student] = prototype
        return self.prototypes.get(student)


def mastery_map(students: Students | None, tally: Tally, total: int) -> Section:
    title, measure, known = "Who has mastered what", "mastery", students.mastery if students else {}
    intro = "Mastery is how surely a student gets a concept right. In a history, recent work counts most."
    if not students:
        measure, intro = (
            "chance of passing",
            "Each student's chance of passing the tasks that need a concept.",
        )
        known = {
            s: {name: fmean(chances) for name, chances in own.items()} for s, own in tally.prospects.items()
        }
    if not known:
        return Section(title, "Not shown: these attempts name no concepts or skills.")
    names = sorted(known, key=lambda name: (fmean(known[name].values()), name))
    met = Counter(concept for name in names for concept in known[name])
    concepts = sorted(met, key=lambda concept: (-met[concept], concept))[:MOST_CONCEPTS]
    concepts.sort(key=lambda concept: fmean(own[concept] for own in known.values() if concept in own))
    levels = np.array([[known[name].get(concept, np.nan) for name in names] for concept in concepts])
    whom = (
        counted(total, "student")
        if len(names) >= total
        else f"A sample of {len(names):,} of the {total:,} students"
    )
    caption = f"{whom}, and the {len(concepts)} concepts that most have met, weakest first. Grey: not met."
    return Section(title, intro, [heatmap(concepts, names, levels, measure, caption)])


def one_graph(students: Students | None, student: str | None) -> Section:
    title = "One student's concept graph"
    if not students:
        return Section(title, NO_LOG)
    built = {name: prototype for name, prototype in students.prototypes.items() if prototype.mastery}
    if not built or (student and student not in built):
        return Section(title, "Not shown: there are no submissions to build one from.")
    name = student or max(built, key=lambda name: sum(1 - state.level for state in built[name].mastery))
    why = "" if student else ", who has much to learn" if name in students.mastery else ", of the real class"
    intro = f"Student {name}{why}. For another, run: cohortsim replay DIR --student ID"
    return Section(title, intro, [concept_graph(built[name], students.levels)])


def learning_curves(prototypes: Iterable[PrototypeBuilt]) -> list[Chart]:
    """For the concepts that go wrong most: how often they go right, by how many tasks have needed them."""
    rights: dict[str, dict[int, list[bool]]] = defaultdict(lambda: defaultdict(list))
    slips: Counter[str] = Counter()
    for prototype in prototypes:
        met: Counter[str] = Counter()
        firsts = {record.task_id: at for at, record in reversed(list(enumerate(prototype.records)))}
        for record in map(prototype.records.__getitem__, sorted(firsts.values())):
            slips.update(record.bad)
            for concept in (*record.good, *record.bad):
                met[concept] += 1
                rights[concept][met[concept]].append(concept in record.good)
    lines: dict[str, Curve] = {}
    for concept, _ in slips.most_common():
        steps = [n for n, seen in rights[concept].items() if len(seen) >= FEWEST_ON_A_POINT][
            :MOST_OPPORTUNITIES
        ]
        if len(steps) > 2 and len(lines) < MOST_CURVES:
            pooled = (chain(*(rights[concept][n] for n in steps if abs(n - step) <= 1)) for step in steps)
            lines[concept] = Curve(steps, [*map(fmean, pooled)])
    caption = "Learning curves of real first attempts, smoothed, for the concepts that go wrong most."
    return [curves(lines, "tasks that have needed the concept", "got it right", caption)] if lines else []
