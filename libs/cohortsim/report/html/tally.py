"""What a page needs of a run's rows, counted as they pass, so that they are never all held."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from cohortsim.course.verdicts import Verdict
from cohortsim.draws import Floats
from cohortsim.report.html.charts import Curve
from cohortsim.v1.events_pb2 import Judgement

BINS, FEWEST_IN_A_BIN, MOST_STUDENTS = 10, 20, 300
QUOTED, NAME = re.compile(r"`[^`]*`"), re.compile(r"[^\W\d]\w*")

# A task, a verdict, and a behaviour without the student's own names.
Mistake = tuple[str, str, str]


@dataclass
class Tally:
    verdicts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    mistakes: Counter[Mistake] = field(default_factory=Counter)
    examples: dict[Mistake, Judgement] = field(default_factory=dict)
    chances: list[float] = field(default_factory=list)
    passed: list[bool] = field(default_factory=list)
    are_questions: bool = False
    # For the first students, their chance on each task, by concept. With no log, it stands in for mastery.
    prospects: dict[str, dict[str, list[float]]] = field(default_factory=dict)

    def counting(self, rows: Iterable[Judgement]) -> Iterator[Judgement]:
        for row in rows:
            self.verdicts[row.task_id][row.verdict] += 1
            self.chances.append(row.p_correct)
            self.passed.append(row.verdict == Verdict.CORRECT)
            self.are_questions = row.HasField("choice") or "question" in row.note
            if len(self.prospects) < MOST_STUDENTS or row.student_id in self.prospects:
                for concept in row.concepts:
                    self.prospects.setdefault(row.student_id, defaultdict(list))[concept].append(
                        row.p_correct
                    )
            if not self.passed[-1]:
                mistake = (
                    row.task_id,
                    row.verdict,
                    QUOTED.sub(lambda code: NAME.sub("_", code[0]), row.behavior),
                )
                self.mistakes[mistake] += 1
                if mistake not in self.examples or row.verified > self.examples[mistake].verified:
                    self.examples[mistake] = deepcopy(row)  # A row would keep its whole batch alive.
            yield row


def binned(by: ArrayLike, *columns: ArrayLike) -> tuple[Floats, list[Floats]]:
    """Sorts rows into bins of about equal size. Gives their sizes, and each column's means, `by` first."""
    keys = np.asarray(by)
    count = max(1, min(BINS, len(keys) // FEWEST_IN_A_BIN))
    # Equal keys stay in one bin, or the rows' order would show.
    edges = np.quantile(keys, np.linspace(0, 1, count + 1)[1:-1])
    _, bins, sizes = np.unique(np.searchsorted(edges, keys), return_inverse=True, return_counts=True)
    return sizes.astype(float), [
        np.bincount(bins, np.asarray(column, float)) / sizes for column in (by, *columns)
    ]


def calibration(chances: Iterable[float], passed: Iterable[bool]) -> Curve:
    """The pass rate at each chance, with Wilson's 95% interval."""
    sizes, (means, rates) = binned(list(chances), list(passed))
    spread = 1.96 * np.sqrt(rates * (1 - rates) / sizes + 0.96 / sizes**2)
    low, high = ((rates + 1.92 / sizes + side * spread) / (1 + 3.84 / sizes) for side in (-1, 1))
    return Curve(means.tolist(), rates.tolist(), low.tolist(), high.tolist())
