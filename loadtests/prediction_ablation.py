"""What each kind of evidence adds to prediction, on the protocol's split and on others.

python -m loadtests.prediction_ablation COURSE...
"""

import sys
from copy import deepcopy
from dataclasses import replace

import numpy as np

from cohortsim.course.model import Target, first_attempts
from cohortsim.course.reader import read_course
from cohortsim.evaluation import baselines
from cohortsim.evaluation.protocol import FEWEST_TASKS, FOLDS, Split, splits
from cohortsim.graph.fit import fit_graph
from cohortsim.judging.metrics import auc, calibration_error
from cohortsim.models.embeddings import MiniLm
from cohortsim.prediction.evidence import Evidence
from cohortsim.prediction.fit import fit_course
from cohortsim.prediction.model import Model
from cohortsim.settings import Settings

OTHER_CUTS = 30, 50, 70, 80


def whole_model(graph, prototypes):
    pass


def without_concepts(graph, prototypes):
    for task in graph.tasks:
        task.ClearField("concepts")


def without_habits(graph, prototypes):
    for prototype in prototypes:
        prototype.ClearField("habits")


def without_meaning(graph, prototypes):
    for task in graph.tasks:
        task.ClearField("meaning")


def without_retries(graph, prototypes):
    for prototype in prototypes:
        firsts = deepcopy(list(first_attempts(prototype.records).values()))
        prototype.ClearField("records")
        prototype.records.extend(firsts)


ABLATIONS = whole_model, without_concepts, without_habits, without_meaning, without_retries


def other_splits(course, percent):
    """Like the protocol's, with students dealt at random and histories cut elsewhere."""
    students = np.random.default_rng(percent).permutation(list(course.histories)).tolist()
    for fold in range(FOLDS):
        histories, truth = dict(course.histories), {}
        for student in students[fold::FOLDS]:
            firsts = list(first_attempts(history := histories[student]).values())
            if len(firsts) >= FEWEST_TASKS:
                later = firsts[len(firsts) * percent // 100 :]
                histories[student] = history[: history.index(later[0])]
                truth |= {Target(student, first.task_id): first for first in later}
        if truth:
            yield Split(replace(course, histories=histories), truth)


def chances(split, embedder, ablations=ABLATIONS):
    """A column for each target: what happened, Rasch's chance, then each ablation's."""
    rasch, graphed = baselines.chances(split), fit_graph(split.visible, embedder)
    rows = [
        [real.verdict == "correct" for real in split.truth.values()],
        [rasch[t]["rasch"] for t in split.truth],
    ]
    who = np.array([list(split.visible.histories).index(student) for student, _ in split.truth])
    for ablate in ablations:
        graph, prototypes = deepcopy(graphed)
        ablate(graph, prototypes)
        model = Model.of(fit_course(graph, split.visible.tasks, prototypes))
        task = np.array([model.tasks[name] for _, name in split.truth])
        rows.append(Evidence(model, prototypes).learners().predict(who, task))
    return np.array(rows, float)


def scores(folds, embedder):
    passed, *methods = np.hstack([chances(split, embedder) for split in folds])
    return [(auc(method, passed), calibration_error(method, passed)) for method in methods]


if __name__ == "__main__":
    model = MiniLm(Settings.of().cache_dir)
    for folder in sys.argv[1:]:
        whole = read_course(folder)
        protocol = scores(splits(whole)[0], model)
        others = np.mean([scores(other_splits(whole, percent), model) for percent in OTHER_CUTS], axis=0)
        print(f"{whole.name}: AUC and calibration error, under the protocol and on other splits")
        for name, *figures in zip(["rasch", *(a.__name__ for a in ABLATIONS)], protocol, others, strict=True):
            print(f"  {name:17}", *(f"{figure:.3f}" for figure in np.ravel(figures)), flush=True)
