"""One task's structures: those most like the class's first attempts, with its names for their slots."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from operator import attrgetter

from cohortsim.course.model import later_fixes
from cohortsim.course.verdicts import Verdict
from cohortsim.digests import digest
from cohortsim.graph.blame import concepts_at
from cohortsim.languages import LANGUAGES
from cohortsim.languages.language import Language
from cohortsim.languages.skeletons import SLOT, Skeleton, fixed_names, skeleton
from cohortsim.languages.trees import differences
from cohortsim.refinement.likeness import FULL_VOTE, centralities, name_votes, phrases, places
from cohortsim.refinement.privacy import PublicWords
from cohortsim.v1.course_pb2 import Submission, Task
from cohortsim.v1.material_events_pb2 import Lapse, Slot, Structure, TaskMaterials

MOST_STRUCTURES, MOST_LAPSES, MOST_NAMES = 20, 12, 10
# A larger class is represented by a sample.
MOST_COMPARED, MOST_ALIGNED = 400, 120


def task_materials(
    task: Task, submissions: Sequence[Submission], firsts: Sequence[Submission], public: PublicWords
) -> TaskMaterials:
    """Each student's submissions are together and in order."""
    language, dictated = LANGUAGES[task.language], fixed_names(task)
    peers = [s for first in firsts[:MOST_COMPARED] if (s := skeleton(language, first.code, dictated))]
    lender = Lender(language, dictated, public, peers)
    names = Counter(name for peer in peers for name in peer.names if public.cover(language, name))
    used = Counter(phrase for peer in peers for phrase in phrases(peer.text))
    return TaskMaterials(
        structures=[*lender.solutions(task.reference_solution, submissions), *lender.lapses(submissions)],
        names={name: count / len(peers) for name, count in names.items()},
        phrases={phrase: count / len(peers) for phrase, count in used.items() if count > 1},
        texts=sorted({fingerprint(submission.code) for submission in submissions}),
    )


def fingerprint(code: str) -> str:
    return digest(code.strip())[:12]


@dataclass(frozen=True)
class Lender:
    language: Language
    dictated: frozenset[str]
    public: PublicWords
    peers: Sequence[Skeleton]

    def solutions(self, reference_solution: str, submissions: Sequence[Submission]) -> Iterator[Structure]:
        reference = skeleton(self.language, reference_solution, self.dictated)
        found = {reference.text: (reference, str(Verdict.CORRECT))} if reference else {}
        correct = [submission for submission in submissions if submission.verdict == Verdict.CORRECT]
        # Where nobody has solved the task, failing programs are all there is.
        for submission in (correct if correct or reference else submissions)[:MOST_COMPARED]:
            if shape := self._lent(submission):
                found.setdefault(shape.text, (shape, submission.verdict))
        for centrality, shape in self._central([shape for shape, _ in found.values()])[:MOST_STRUCTURES]:
            yield Structure(
                skeleton=shape.text,
                slots=self._slots(shape),
                verdict=found[shape.text][1],
                centrality=centrality,
                is_reference=shape is reference,
            )

    def lapses(self, submissions: Sequence[Submission]) -> Iterator[Structure]:
        """Failing programs, each with its author's later fix."""
        histories = ([*own] for _, own in groupby(submissions, attrgetter("student_id")))
        pairs = (pair for own in histories for pair in zip(own, later_fixes(own), strict=True))
        found: dict[str, tuple[Skeleton, Skeleton, str]] = {}
        for failure, fix in islice(((failure, fix) for failure, fix in pairs if fix), MOST_COMPARED):
            if (wrong := self._lent(failure)) and (right := self._lent(fix)) and wrong.text != right.text:
                found.setdefault(wrong.text, (wrong, right, failure.verdict))
        for centrality, wrong in self._central([wrong for wrong, _, _ in found.values()])[:MOST_LAPSES]:
            _, right, verdict = found[wrong.text]
            slots = dict(zip(right.names, self._slots(right), strict=True))
            slots |= zip(wrong.names, self._slots(wrong), strict=True)
            lapse = _renumbered(wrong, [*slots])
            root = self.language.parse(right.text)
            spot = next((ours for ours, _ in differences(root, self.language.parse(lapse)) if ours), None)
            yield Structure(
                skeleton=right.text,
                slots=slots.values(),
                verdict=Verdict.CORRECT,
                centrality=centrality,
                lapse=Lapse(
                    skeleton=lapse, verdict=verdict, concepts=spot and concepts_at(self.language, root, spot)
                ),
            )

    def _lent(self, submission: Submission) -> Skeleton | None:
        shape = skeleton(self.language, submission.code, self.dictated)
        return shape if shape and self.public.cover(self.language, shape.text) else None

    def _central(self, shapes: Sequence[Skeleton]) -> list[tuple[float, Skeleton]]:
        ranked = zip(centralities(shapes, self.peers), shapes, strict=True)
        return sorted(ranked, key=lambda entry: (-entry[0], entry[1].text))

    def _slots(self, shape: Skeleton) -> list[Slot]:
        uses, voters = Counter(places(shape.text)), self.peers[:MOST_ALIGNED]
        slots = []
        for number, votes in enumerate(name_votes(shape, voters)):
            own, whole = shape.names[number], FULL_VOTE * uses[number] * len(voters)
            public = (vote for vote in votes.most_common() if self.public.cover(self.language, vote[0]))
            slots.append(
                Slot(
                    role=shape.roles[number],
                    name=own if self.public.cover(self.language, own) else "",
                    uses=uses[number],
                    shares={name: count / whole for name, count in islice(public, MOST_NAMES)},
                )
            )
        return slots


def _renumbered(shape: Skeleton, names: Sequence[str]) -> str:
    return SLOT.sub(lambda slot: f"V{names.index(shape.names[int(slot[1])])}_", shape.text)
