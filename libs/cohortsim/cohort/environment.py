"""`cohortsim/Course-v0`: an action gives a learner a task, and a step is one submission."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from gymnasium import Env, spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from cohortsim.cohort.observation import VERDICTS, Observation, Outline
from cohortsim.cohort.play import Play, checked_attempts
from cohortsim.cohort.syllabus import Source, fit_syllabus
from cohortsim.errors import InputError

Array = NDArray[Any]
Info = dict[str, Any]


class CourseVectorEnv(VectorEnv[Observation, Array, Array]):
    """A learner who has finished is replaced by a new one at the next step."""

    def __init__(
        self,
        course: Source,
        num_envs: int = 1,
        *,
        attempts: int | None = None,
        reward: Literal["solved", "gain"] = "solved",
        ability: float = 0.0,
        weak_on: Sequence[str] = (),
        rates: Mapping[str, float] | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        if reward not in ("solved", "gain"):
            raise InputError("reward: must be 'solved' or 'gain'")
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.syllabus = fit_syllabus(course).assuming(rates)
        self.outline, self.num_envs = Outline.of(self.syllabus), num_envs
        self._cohort, self._reward = self.syllabus.cohort(num_envs, ability, weak_on), reward
        tasks = len(self.outline.task_ids)
        self.attempts = checked_attempts(max_episode_steps if attempts is None else attempts, tasks)
        self.single_action_space = spaces.Discrete(tasks)
        self.single_observation_space = spaces.Dict(
            attempts=spaces.Box(0, self.attempts, (tasks,), np.int32),
            passes=spaces.Box(0, self.attempts, (tasks,), np.int32),
            gave_up=spaces.MultiBinary(tasks),
            last_task=spaces.Discrete(tasks + 1, start=-1),
            last_verdict=spaces.Discrete(len(VERDICTS) + 1, start=-1),
            last_seconds=spaces.Box(0, np.finfo(np.float32).max, (1,), np.float32),
        )
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._play: Play | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        seed = int(self.np_random.integers(2**63)) if seed is None else seed
        self._play = play = Play(self.syllabus.model, self._cohort, seed, np.arange(self.num_envs))
        self._enrolled, self._steps = self.num_envs, np.zeros(self.num_envs, int)
        self._over, self._before = np.zeros(self.num_envs, bool), play.score(np.arange(self.num_envs))
        return _copied(play.seen), {}

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, Info]:
        if (play := self._play) is None:
            raise ResetNeeded("call reset before step")
        actions, tasks = np.asarray(actions), len(self.outline.task_ids)
        if (
            actions.shape != (self.num_envs,)
            or actions.dtype.kind not in "iu"
            or not 0 <= actions.min() <= actions.max() < tasks
        ):
            raise InputError(
                f"each of the {self.num_envs} learners needs a task's index, from 0 to {tasks - 1}"
            )
        if len(new := np.flatnonzero(self._over)):
            play.replace(new, self._enrolled + np.arange(len(new)))
            self._enrolled, self._steps[new] = self._enrolled + len(new), 0
            if self._reward == "gain":
                self._before[new] = play.score(new)
        who, left, reward = (
            np.flatnonzero(~self._over),
            np.zeros(self.num_envs, bool),
            np.zeros(self.num_envs),
        )
        task = actions[who].astype(np.intp)
        left[who] = play.step(who, task)
        self._steps += ~self._over
        spent = self._steps >= self.attempts
        self._over = left | spent
        if self._reward == "solved":
            reward[who] = (play.seen["passes"].take(who * tasks + task) == 1) & (
                play.seen["last_verdict"][who] == 0
            )
        elif len(done := np.flatnonzero(self._over)):
            reward[done] = play.score(done) - self._before[done]
        return _copied(play.seen), reward, left, spent & ~left, {}


class CourseEnv(Env[Observation, np.int64]):
    """One learner. It takes the same keywords."""

    def __init__(self, course: Source, **options: Any) -> None:
        self._many = many = CourseVectorEnv(course, 1, **options)
        self.syllabus, self.outline, self.attempts = many.syllabus, many.outline, many.attempts
        self.action_space, self.observation_space = many.single_action_space, many.single_observation_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        seen, info = self._many.reset(seed=int(self.np_random.integers(2**63)) if seed is None else seed)
        return {name: rows[0] for name, rows in seen.items()}, info

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, Info]:
        seen, reward, left, spent, info = self._many.step(np.array([action]))
        return (
            {name: rows[0] for name, rows in seen.items()},
            float(reward[0]),
            bool(left[0]),
            bool(spent[0]),
            info,
        )


def _copied(seen: Observation) -> Observation:
    return {name: rows.copy() for name, rows in seen.items()}
