"""A course or a question bank, fitted and ready for synthetic learners."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from cohortsim.cohort.banks import fit_bank, is_bank, read_bank
from cohortsim.course.model import Course
from cohortsim.course.questions import Question
from cohortsim.course.reader import read_course
from cohortsim.course.rows import keyword
from cohortsim.errors import InputError
from cohortsim.graph.fit import fit_graph
from cohortsim.models.embeddings import MiniLm
from cohortsim.prediction.fit import fit_course
from cohortsim.prediction.model import Model
from cohortsim.prediction.rates import RATES
from cohortsim.runs.cohorts import check_concepts, cohort_of
from cohortsim.settings import Settings
from cohortsim.v1.events_pb2 import Cohort, CourseFitted, Rate


@dataclass(frozen=True)
class Syllabus:
    name: str
    fit: CourseFitted
    # Empty unless it is a question bank.
    questions: Mapping[str, Question] = field(default_factory=dict)

    @cached_property
    def model(self) -> Model:
        return Model.of(self.fit)

    def assuming(self, rates: Mapping[str, float] | None) -> Self:
        """With some rates set by hand. Nothing else is fitted again."""
        fit = CourseFitted()
        fit.CopyFrom(self.fit)
        for name, value in (rates or {}).items():
            if (prior := RATES.get(keyword(name))) is None:
                raise InputError(f"unknown rate {name[:200]!r}; the rates are {', '.join(RATES)}")
            if not prior.least <= value <= prior.most:
                raise InputError(f"the rate {name} must be from {prior.least:g} to {prior.most:g}")
            fit.rates[keyword(name)].CopyFrom(Rate(value=value))
        return replace(self, fit=fit)

    def cohort(self, learners: int, ability: float = 0.0, weak_on: Iterable[str] = ()) -> Cohort:
        cohort = cohort_of(learners, ability, weak_on)
        check_concepts(cohort, {name for task in self.fit.tasks for name in task.concepts})
        return cohort


Source = str | Path | Course | Syllabus


def fit_syllabus(course: Source, settings: Settings | None = None) -> Syllabus:
    """The same fit that `simulate` makes. Pass it wherever a course is asked for, to fit only once."""
    if isinstance(course, Syllabus):
        return course
    embedder = MiniLm(Settings.of(settings).cache_dir)
    if not isinstance(course, Course) and is_bank(course):
        questions, responses = read_bank(Path(course))
        return Syllabus(Path(course).resolve().name, fit_bank(questions, responses, embedder), questions)
    course = course if isinstance(course, Course) else read_course(course)
    graph, prototypes = fit_graph(course, embedder)
    return Syllabus(course.name, fit_course(graph, course.tasks, prototypes))
