"""Simple rivals, given the same visible records as the simulator."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from cohortsim.course.model import Course, Target, first_attempts
from cohortsim.course.verdicts import Verdict
from cohortsim.draws import keys, uniform
from cohortsim.evaluation.protocol import Split
from cohortsim.judging.metrics import rouge_l
from cohortsim.languages.trees import tokens
from cohortsim.v1.course_pb2 import Submission

MOST_CLASSMATES = 500


def chances(split: Split) -> dict[Target, dict[str, float]]:
    firsts = _firsts(split.visible)
    outcomes: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for first in firsts:
        for key in (("course", ""), ("task", first.task_id), ("student", first.student_id)):
            outcomes[key].append(first.verdict == Verdict.CORRECT)
    overall = (sum(outcomes["course", ""]) + 1) / (len(firsts) + 2)

    def rate(*key: str) -> float:
        seen = outcomes[key[0], key[1]]
        return (sum(seen) + 2 * overall) / (len(seen) + 2)

    rasch = (
        _rasch(firsts, list(split.truth))
        if len(set(outcomes["course", ""])) == 2
        else [overall] * len(split.truth)
    )
    return {
        target: {
            "rasch": chance,
            "task_pass_rate": rate("task", target.task_id),
            "student_pass_rate": rate("student", target.student_id),
            "course_pass_rate": overall,
        }
        for target, chance in zip(split.truth, rasch, strict=True)
    }


def programs(split: Split, seed: int) -> dict[Target, dict[str, str]]:
    classmates: dict[str, list[str]] = defaultdict(list)
    for first in _firsts(split.visible):
        classmates[first.task_id].append(first.code)
    chosen: dict[Target, dict[str, str]] = {}
    for task_id in {target.task_id for target in split.truth}:
        codes = classmates[task_id][:MOST_CLASSMATES]
        words = [tokens(code) for code in codes]
        centrality = cdist(words, words, scorer=Indel.normalized_similarity).sum(axis=1)
        for target in (target for target in split.truth if target.task_id == task_id):
            chosen[target] = {"reference": split.visible.tasks[task_id].reference_solution}
            if codes:
                real = tokens(split.truth[target].code)
                chosen[target] |= {
                    "random_classmate": codes[
                        int(uniform(seed, "classmate", keys([repr(target)]))[0] * len(codes))
                    ],
                    "central_classmate": codes[centrality.argmax()],
                    "best_classmate_in_hindsight": codes[
                        np.argmax([rouge_l(theirs, real) for theirs in words])
                    ],
                }
    return chosen


def _firsts(course: Course) -> list[Submission]:
    return [first for history in course.histories.values() for first in first_attempts(history).values()]


def _rasch(firsts: Sequence[Submission], targets: Sequence[Target]) -> list[float]:
    """Logistic regression on one indicator for each student and each task."""
    encoder = DictVectorizer()
    seen = encoder.fit_transform([Target(first.student_id, first.task_id)._asdict() for first in firsts])
    model = LogisticRegression(max_iter=1000).fit(
        seen, [first.verdict == Verdict.CORRECT for first in firsts]
    )
    return list(model.predict_proba(encoder.transform([target._asdict() for target in targets]))[:, 1])
