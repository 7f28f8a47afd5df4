"""Runs one policy on a cohort."""

from dataclasses import dataclass

import numpy as np

from cohortsim.cohort.observation import Outline
from cohortsim.cohort.play import Play
from cohortsim.cohort.syllabus import Syllabus
from cohortsim.curriculum.entrants import chosen_tasks
from cohortsim.curriculum.policies import Policy
from cohortsim.draws import Floats, uniform
from cohortsim.v1.events_pb2 import Cohort


@dataclass(frozen=True)
class Outcome:
    """Each has a value for each learner. One who stops keeps their score."""

    # After some numbers of attempts, from none to all.
    scores: dict[int, Floats]
    attempts_made: Floats
    # The whole allowance, for one who never gets there.
    attempts_to_mastery: Floats
    mastered: Floats
    dropped_out: Floats

    @property
    def gain(self) -> Floats:
        return self.scores[max(self.scores)] - self.scores[0]


@dataclass(frozen=True)
class Trial:
    syllabus: Syllabus
    cohort: Cohort
    seed: int
    attempts: int
    mastery: float
    # How often the learners are scored after the start.
    tests: int

    def run(self, name: str, policy: Policy) -> Outcome:
        model, count, outline = self.syllabus.model, self.cohort.learners, Outline.of(self.syllabus)
        play, everyone = Play(model, self.cohort, self.seed, np.arange(count)), np.arange(count)
        who, scores = everyone, {0: play.score(everyone)}
        made, to_mastery, dropped = np.zeros(count), np.full(count, np.inf), np.zeros(count)
        tested = set(np.linspace(0, self.attempts, self.tests + 1).round().tolist())
        for step in range(1, self.attempts + 1):
            if len(who):
                luck = uniform(self.seed, f"policy {step}", who.astype(np.uint64))
                seen = {key: rows[who] for key, rows in play.seen.items()} | {
                    "learner": who.copy(),
                    "luck": luck,
                }
                task = chosen_tasks(name, policy(seen, outline), len(who), model.tasks)
                who, task = who[task >= 0], task[task >= 0]
                left = play.step(who, task)
                made[who], dropped[who] = step, left
                reached = who[play.mastery(who) >= self.mastery]
                to_mastery[reached] = np.minimum(to_mastery[reached], step)
                who = who[~left]
            if step in tested:
                scores[step] = play.score(everyone)
        mastered = np.isfinite(to_mastery).astype(float)
        return Outcome(scores, made, np.minimum(to_mastery, self.attempts), mastered, dropped)
