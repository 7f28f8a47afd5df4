"""How near a simulation is to what really happened."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from sacrebleu.metrics.bleu import BLEU

from cohortsim.course.verdicts import OUTCOMES
from cohortsim.draws import Floats
from cohortsim.languages.trees import tokens


def accuracy(chances: Floats, passed: Floats) -> float:
    return float(np.mean((chances >= 0.5) == passed))


def auc(chances: Floats, passed: Floats) -> float:
    """NaN where everyone passed or everyone failed."""
    passes, failures = chances[passed == 1], np.sort(chances[passed == 0])
    if not (len(passes) and len(failures)):
        return float("nan")
    beaten = np.searchsorted(failures, passes, "left") + np.searchsorted(failures, passes, "right")
    return float(beaten.mean() / 2 / len(failures))


def brier(chances: Floats, passed: Floats) -> float:
    return float(np.mean((chances - passed) ** 2))


def calibration_error(chances: Floats, passed: Floats) -> float:
    """The expected calibration error over ten equal bins."""
    bins = np.minimum(chances * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, chances - passed)).sum() / len(chances))


def pass_rate_error(chances: Floats, passed: Floats, tasks: NDArray[np.intp]) -> float:
    """The mean over tasks of the gap between the predicted and the real pass rate."""
    counts = np.bincount(tasks)
    return float(np.mean(np.abs(np.bincount(tasks, chances - passed))[counts > 0] / counts[counts > 0]))


def mix(outcomes: NDArray[np.str_]) -> dict[str, float]:
    return {name: float(np.mean(outcomes == name)) for name in OUTCOMES}


def mix_distance(simulated: NDArray[np.str_], real: NDArray[np.str_]) -> float:
    """The total variation distance."""
    return (
        sum(
            abs(ours - theirs)
            for ours, theirs in zip(mix(simulated).values(), mix(real).values(), strict=True)
        )
        / 2
    )


def rouge_l(ours: Sequence[str], theirs: Sequence[str]) -> float:
    """F1 of the longest common subsequence of tokens."""
    return Indel.normalized_similarity(ours, theirs) if ours and theirs else 0.0


def bleu_4(code: str, real: str) -> float:
    return _bleu().sentence_score(" ".join(tokens(code)), [" ".join(tokens(real))]).score / 100


@cache
def _bleu() -> BLEU:
    return BLEU(tokenize="none", effective_order=True)
