"""How well a classifier tells simulated programs from real ones."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from cohortsim.draws import Floats
from cohortsim.judging.metrics import auc

FOLDS = 5
# Words, marks and runs of white space, so that layout counts too.
PIECES = r"\w+|\S|\s+"


def suspicion(
    simulated: Sequence[str], real: Sequence[str], students: Sequence[str]
) -> tuple[Floats, Floats]:
    """How simulated each program looks, to a classifier that has seen nothing of its student.

    The programs come in pairs, so the task gives nothing away. All NaN where there are too few students.
    """
    if len(set(students)) < FOLDS:
        return np.full(len(real), np.nan), np.full(len(real), np.nan)
    counter = HashingVectorizer(
        token_pattern=PIECES,
        lowercase=False,
        ngram_range=(1, 2),
        n_features=2**16,
        alternate_sign=False,
        norm=None,
    )
    scores = cross_val_predict(
        make_pipeline(
            TfidfTransformer(sublinear_tf=True), LogisticRegression(solver="liblinear", random_state=0)
        ),
        counter.transform([*simulated, *real]),
        np.repeat([1, 0], len(real)),
        groups=[*students, *students],
        cv=GroupKFold(FOLDS),
        method="decision_function",
    )
    return scores[: len(real)], scores[len(real) :]


def detection_auc(simulated: Floats, real: Floats) -> float:
    """0.5 if the two cannot be told apart."""
    if np.isnan(real).any():
        return float("nan")
    return auc(np.concatenate([simulated, real]), np.repeat([1.0, 0.0], len(real)))
