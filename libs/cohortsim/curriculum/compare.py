"""Runs policies on the same learners, with the same luck."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cohortsim.cohort.play import checked_attempts
from cohortsim.cohort.syllabus import Source, Syllabus, fit_syllabus
from cohortsim.course.files import write_whole
from cohortsim.curriculum.comparison import (
    Comparison,
    PolicyResults,
    RateUsed,
    Scenario,
    curve,
    results,
    unbeaten,
)
from cohortsim.curriculum.entrants import Policies, entrants
from cohortsim.curriculum.page import comparison_page
from cohortsim.curriculum.policies import Policy
from cohortsim.curriculum.remote_policy import RemotePolicy
from cohortsim.curriculum.trial import Trial
from cohortsim.errors import InputError
from cohortsim.events.consumer import Progress, no_progress
from cohortsim.prediction.rates import RATES
from cohortsim.report.outputs import output_folder
from cohortsim.settings import Settings

# By default. A sweep takes half as many.
LEARNERS, LEARNERS_OVER_HTTP = 2000, 200
FEWEST_LEARNERS, CURVE_POINTS = 8, 20


def compare(
    course: Source,
    out: str | Path,
    *,
    policies: Policies | None = None,
    learners: int | None = None,
    attempts: int | None = None,
    mastery: float = 0.6,
    ability: float = 0.0,
    weak_on: Sequence[str] = (),
    rates: Mapping[str, float] | None = None,
    sweep: bool = True,
    headers: Sequence[str] = (),
    seed: int = 0,
    settings: Settings | None = None,
    progress: Progress = no_progress,
) -> Comparison:
    """Compare sequencing policies, and write `summary.json` to `out`. See docs/curriculum.md.

    A policy is a shipped one's name, a function, `module:function`, or the URL of a service.
    """
    rivals = entrants(policies, headers)
    usual = LEARNERS_OVER_HTTP if any(isinstance(p, RemotePolicy) for p in rivals.values()) else LEARNERS
    learners = usual if learners is None else learners
    if learners < FEWEST_LEARNERS:
        raise InputError(f"--learners: a comparison needs at least {FEWEST_LEARNERS}")
    if not 0 < mastery < 1:
        raise InputError("--mastery: must be between 0 and 1")
    syllabus = fit_syllabus(course, settings).assuming(rates)
    attempts = checked_attempts(attempts, len(syllabus.fit.tasks))
    trial = Trial(
        syllabus, syllabus.cohort(learners, ability, weak_on), seed, attempts, mastery, CURVE_POINTS
    )
    changes = _changes(syllabus) if sweep else []
    with output_folder(out) as folder:
        progress("policies", 0, 1 + len(changes))
        outcomes = {name: trial.run(name, policy) for name, policy in rivals.items()}
        weakest = np.argsort(next(iter(outcomes.values())).scores[0], kind="stable")[: learners // 4]
        (overall, winner), (weak, weak_winner) = (
            results(outcomes, g) for g in (np.arange(learners), weakest)
        )
        brief = replace(trial, cohort=syllabus.cohort(min(learners, usual // 2), ability, weak_on), tests=1)
        scenarios = []
        for done, (rate, value) in enumerate(changes, 1):
            progress("policies", done, 1 + len(changes))
            scenarios.append(_scenario(brief, rivals, rate, value))
        comparison = Comparison(
            course=syllabus.name,
            seed=seed,
            learners=learners,
            attempts=attempts,
            mastery=mastery,
            policies=[
                PolicyResults(
                    name=name,
                    overall=overall[name],
                    weakest_quarter=weak[name],
                    curve=curve(outcomes[name], weakest),
                )
                for name in sorted(outcomes, key=lambda name: -overall[name].gain.value)
            ],
            winner=winner,
            winner_for_weakest_quarter=weak_winner,
            rates={
                name: RateUsed(value=syllabus.fit.rates[name].value, fitted=syllabus.fit.rates[name].fitted)
                for name in RATES
            },
            sweep=scenarios,
            winner_survives=all(winner in s.best for s in scenarios) if winner and scenarios else None,
        )
        write_whole(folder / "summary.json", [comparison.model_dump_json(indent=2)])
        comparison_page(comparison).write(folder)
    return comparison


def _changes(syllabus: Syllabus) -> list[tuple[str, float]]:
    """Each assumed rate, lower and higher: by its prior's doubt, or else halved and doubled."""
    changes = []
    for name, prior in RATES.items():
        rate = syllabus.fit.rates[name]
        if prior.affects_learning and not rate.fitted:
            ends = (
                (rate.value - prior.doubt, rate.value + prior.doubt)
                if prior.doubt
                else (rate.value / 2, rate.value * 2)
            )
            values = sorted({min(max(end, prior.least), prior.most) for end in ends} - {rate.value})
            changes += [(name, round(value, 6)) for value in values]
    return changes


def _scenario(trial: Trial, rivals: Mapping[str, Policy], rate: str, value: float) -> Scenario:
    changed = replace(trial, syllabus=trial.syllabus.assuming({rate: value}))
    gains = {name: changed.run(name, policy).gain for name, policy in rivals.items()}
    means = {name: round(float(gain.mean()), 5) for name, gain in gains.items()}
    return Scenario(rate=rate, value=value, gains=means, best=unbeaten(gains))
