"""One task's structures: those most like the class's first attempts, with its names for their slots."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from cohortsim.course.verdicts import Verdict
from cohortsim.digests import digest
from cohortsim.draws import Floats
from cohortsim.languages import LANGUAGES
from cohortsim.languages.skeletons import SLOT, Skeleton, fixed_names, skeleton
from cohortsim.languages.trees import tokens
from cohortsim.refinement.privacy import PublicWords
from cohortsim.v1.course_pb2 import Submission, Task
from cohortsim.v1.material_events_pb2 import Slot, Structure, TaskMaterials

MOST_STRUCTURES, MOST_NAMES = 24, 10
# A larger class is represented by a sample.
MOST_COMPARED, MOST_ALIGNED = 400, 120
DISTINCT_ROLES = ("constant", "function", "parameter")


def task_materials(
    task: Task, submissions: Sequence[Submission], firsts: Sequence[Submission], public: PublicWords
) -> TaskMaterials:
    language, dictated = LANGUAGES[task.language], fixed_names(task)
    reference = skeleton(language, task.reference_solution, dictated)
    peers = [s for first in firsts[:MOST_COMPARED] if (s := skeleton(language, first.code, dictated))]
    names = Counter(name for peer in peers for name in peer.names if public.cover(language, name))
    used = Counter(phrase for peer in peers for phrase in phrases(peer.text))

    found: dict[str, tuple[Skeleton, str]] = (
        {reference.text: (reference, Verdict.CORRECT)} if reference else {}
    )
    correct = [submission for submission in submissions if submission.verdict == Verdict.CORRECT]
    # Where nobody has solved the task, failing programs are all there is.
    for submission in (correct if correct or reference else submissions)[:MOST_COMPARED]:
        if (shape := skeleton(language, submission.code, dictated)) and public.cover(language, shape.text):
            found.setdefault(shape.text, (shape, submission.verdict))
    ranked = sorted(
        zip(centralities([shape for shape, _ in found.values()], peers), found.values(), strict=True),
        key=lambda entry: (-entry[0], entry[1][0].text),
    )

    def slots(shape: Skeleton) -> list[Slot]:
        uses = Counter(_places(shape.text))
        return [
            Slot(
                role=shape.roles[number],
                name=shape.names[number] if public.cover(language, shape.names[number]) else "",
                uses=uses[number],
                shares={
                    name: count / uses[number] / len(peers[:MOST_ALIGNED])
                    for name, count in [vote for vote in votes.most_common() if vote[0] in names][:MOST_NAMES]
                },
            )
            for number, votes in enumerate(_name_votes(shape, peers[:MOST_ALIGNED]))
        ]

    return TaskMaterials(
        structures=[
            Structure(
                skeleton=shape.text,
                slots=slots(shape),
                verdict=verdict,
                centrality=centrality,
                is_reference=shape is reference,
            )
            for centrality, (shape, verdict) in ranked[:MOST_STRUCTURES]
        ],
        names={name: count / len(peers) for name, count in names.items()},
        phrases={phrase: count / len(peers) for phrase, count in used.items() if count > 1},
        texts=sorted({fingerprint(submission.code) for submission in submissions}),
    )


def centralities(shapes: Sequence[Skeleton], peers: Sequence[Skeleton]) -> Floats:
    """Mean likeness to the peers. A name counts fully only where it plays the same role."""
    if not (shapes and peers):
        return np.zeros(len(shapes))
    views = (
        cdist([*map(view, shapes)], [*map(view, peers)], scorer=Indel.normalized_similarity).mean(axis=1)
        for view in (_by_role, lambda shape: _nameless(shape.text))
    )
    return np.array([*views], dtype=np.float64).mean(axis=0)  # type: ignore[no-any-return]


@lru_cache(maxsize=20_000)
def phrases(skeleton_text: str) -> frozenset[str]:
    """Pairs of neighbouring tokens, with all names alike."""
    return frozenset(map(" ".join, pairwise(_nameless(skeleton_text))))


def fingerprint(code: str) -> str:
    return digest(code.strip())[:12]


def _name_votes(shape: Skeleton, peers: Sequence[Skeleton]) -> list[Counter[str]]:
    """For each slot, the names that stand opposite it when each peer is aligned with the shape."""
    votes: list[Counter[str]] = [Counter() for _ in shape.names]
    ours, kinds = _places(shape.text), _kinds(shape)
    for peer in peers:
        theirs, their_kinds = _places(peer.text), _kinds(peer)
        for i, j, size in Indel.editops(_nameless(shape.text), _nameless(peer.text)).as_matching_blocks():
            for slot, opposite in zip(ours[i : i + size], theirs[j : j + size], strict=True):
                if slot is not None and opposite is not None and kinds[slot] == their_kinds[opposite]:
                    votes[slot][peer.names[opposite]] += 1
    return votes


@lru_cache(maxsize=2000)
def _places(skeleton_text: str) -> list[int | None]:
    """For each token, its slot."""
    return [int(slot[1]) if (slot := SLOT.fullmatch(token)) else None for token in tokens(skeleton_text)]


@lru_cache(maxsize=2000)
def _nameless(skeleton_text: str) -> list[str]:
    return tokens(SLOT.sub("V", skeleton_text))


def _kinds(shape: Skeleton) -> list[str]:
    """Names of one kind can stand for each other."""
    return [kind if (kind := role.split()[0]) in DISTINCT_ROLES else "" for role in shape.roles]


def _by_role(shape: Skeleton) -> list[str]:
    return tokens(SLOT.sub(lambda slot: shape.roles[int(slot[1])].replace(" ", "_"), shape.text))
