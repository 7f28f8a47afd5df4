"""How well a classifier tells simulated programs from real ones."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from cohortsim.draws import Floats
from cohortsim.judging.metrics import auc

PARTS = 5
# Words, marks and runs of white space, so that layout counts too.
PIECES = r"\w+|\S|\s+"


def suspicion(
    simulated: Sequence[str], real: Sequence[str], students: Sequence[str], folds: Sequence[int]
) -> tuple[Floats, Floats]:
    """How simulated each program looks, to a classifier that has seen nothing of its student.

    The programs come in pairs, so the task gives nothing away. Each of the protocol's folds is taken alone:
    what is borrowed from another would pass for real because its source was among the real examples.
    """
    scores = np.full((2, len(real)), np.nan)
    for fold in set(folds):
        rows = [row for row, own in enumerate(folds) if own == fold]
        if len({students[row] for row in rows}) >= PARTS:
            programs = [side[row] for side in (simulated, real) for row in rows]
            scores[:, rows] = _held_out(programs, [students[row] for row in rows] * 2).reshape(2, -1)
    return scores[0], scores[1]


def detection_auc(simulated: Floats, real: Floats) -> float:
    """0.5 if the two cannot be told apart. NaN if no fold had enough students."""
    scored = ~np.isnan(real)
    return auc(np.concatenate([simulated[scored], real[scored]]), np.repeat([1.0, 0.0], scored.sum()))


def _held_out(programs: Sequence[str], students: Sequence[str]) -> Floats:
    """The first half are the simulated ones."""
    counter = HashingVectorizer(
        token_pattern=PIECES,
        lowercase=False,
        ngram_range=(1, 2),
        n_features=2**16,
        alternate_sign=False,
        norm=None,
    )
    scores: Floats = cross_val_predict(
        make_pipeline(
            TfidfTransformer(sublinear_tf=True), LogisticRegression(solver="liblinear", random_state=0)
        ),
        counter.transform(programs),
        np.repeat([1, 0], len(programs) // 2),
        groups=students,
        cv=GroupKFold(PARTS),
        method="decision_function",
    )
    return scores
