"""Prediction's errors, beside what they would be if its chances were exactly true.

python -m loadtests.noise_floor COURSE...
"""

import sys

import numpy as np

from cohortsim.course.reader import read_course
from cohortsim.evaluation.protocol import splits
from cohortsim.judging.metrics import calibration_error, pass_rate_error
from cohortsim.models.embeddings import MiniLm
from cohortsim.settings import Settings
from loadtests.prediction_ablation import chances, whole_model

DRAWS = 300


def errors(folds, embedder):
    passed, _, ours = np.hstack([chances(split, embedder, [whole_model]) for split in folds])
    tasks = np.unique([task for split in folds for _, task in split.truth], return_inverse=True)[1]
    drawn = np.random.default_rng(0).random((DRAWS, len(ours))) < ours
    real, *by_chance = (
        (calibration_error(ours, y), pass_rate_error(ours, y, tasks)) for y in [passed, *drawn]
    )
    return np.column_stack([real, np.mean(by_chance, axis=0)]).ravel()


if __name__ == "__main__":
    model = MiniLm(Settings.of().cache_dir)
    for course in map(read_course, sys.argv[1:]):
        for setting, parts in zip(("known", "new"), splits(course), strict=True):
            if parts:
                line = (
                    "calibration error {:.3f} (by chance {:.3f}), pass-rate error {:.3f} (by chance {:.3f})"
                )
                print(f"{course.name}, {setting} tasks:", line.format(*errors(parts, model)), flush=True)
