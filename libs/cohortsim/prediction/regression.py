"""The two regressions that the fit is built from. Both lean on a prior, so that any history will do."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from cohortsim.draws import Floats
from cohortsim.prediction.episodes import Indices


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def floored(log_odds: Floats, guess: Floats) -> Floats:
    return guess + (1 - guess) * sigmoid(log_odds)


@dataclass(frozen=True)
class Outcomes:
    """Things that happened or did not. `guess` is the least chance of each."""

    happened: Floats
    guess: Floats

    def slopes(self, log_odds: Floats) -> tuple[Floats, Floats]:
        """The slope of each one's log-likelihood, and its Fisher information."""
        known = sigmoid(log_odds)
        chance = np.maximum(self.guess + (1 - self.guess) * known, 1e-12)
        return (self.happened - chance) * known / chance, (1 - chance) * known**2 / chance

    def log_likelihood(self, log_odds: Floats) -> Floats:
        return np.asarray(np.log(np.abs(floored(log_odds, self.guess) + self.happened - 1) + 1e-12))


def newton_step(
    x: Floats, slope: Floats, information: Floats, weights: Floats, prior: Floats
) -> tuple[Floats, Floats]:
    """Better weights, and their standard errors. `prior` has a mean and a standard deviation for each."""
    precision = 1 / prior[:, 1] ** 2
    covariance = np.linalg.inv((x.T * information) @ x + np.diag(precision))
    step = covariance @ (x.T @ slope - precision * (weights - prior[:, 0]))
    return weights + step / max(1.0, np.abs(step).max()), np.sqrt(np.diag(covariance))


def task_step(task: Indices, slope: Floats, information: Floats, shifts: Floats, doubt: float) -> Floats:
    """Better shifts of each task's log-odds, which are held near zero."""
    pull, weight = (np.bincount(task, values, len(shifts)) for values in (slope, information))
    return np.asarray(shifts + np.clip((pull - shifts / doubt**2) / (weight + 1 / doubt**2), -1, 1))


class Pool:
    """Effects of students, or of tasks. Each is what its features predict, plus a part of its own.

    Variances are shares of one episode's own, and features are scaled so that their weights have variance 1.
    """

    def __init__(self, features: Floats, counts: Indices, own_variance: float) -> None:
        # Fewer rows than features span a smaller space, which is quicker to solve in.
        count, width = features.shape
        self._basis = np.linalg.qr(features.T)[0] if count < width else np.eye(width)
        self._features = features = features @ self._basis
        self._own = own_variance
        self._borrowed = 1 / (1 + counts[:, None] * own_variance)
        gram = features.T @ (features * counts[:, None] * self._borrowed)
        self._factor = cho_factor(gram + np.eye(len(gram)))
        shared = (features * cho_solve(self._factor, features.T).T).sum(axis=1, keepdims=True)
        self.variance: Floats = own_variance * self._borrowed + self._borrowed**2 * shared

    def weights(self, sums: Floats) -> Floats:
        return np.asarray(self._basis @ self._solve(sums))

    def _solve(self, sums: Floats) -> Floats:
        return np.asarray(
            cho_solve(self._factor, self._features.T @ (sums * self._borrowed), check_finite=False)
        )

    def effects(self, sums: Floats) -> Floats:
        """`sums` holds the total of each one's episodes."""
        return np.asarray(self._borrowed * (self._features @ self._solve(sums) + self._own * sums))

    def held_out(self, effects: Floats, members: Indices, values: Floats) -> Floats:
        """Each episode's effect, as it would have been fitted without that episode."""
        leverage = self.variance[members]
        return effects[members] - leverage / (1 - leverage) * (values - effects[members])
