"""Steps a second of `cohortsim/Course-v0`, beside EduSim's KSS environment in the same run.

pip install --no-deps --target DIR EduSim==0.0.2 gym gym-notices
pip install --target DIR longling networkx
python -m loadtests.environment_speed COURSE DIR
"""

import argparse
import random
import sys
import time

import gymnasium
import numpy as np

from cohortsim.cohort.syllabus import fit_syllabus

LEARNERS, ROUNDS = 10_000, 3


def ours(syllabus):
    """A whole episode and the start of the next, so that drawing new learners is counted."""
    env = gymnasium.make_vec("cohortsim/Course-v0", LEARNERS, course=syllabus)
    env.reset(seed=0)
    actions = np.random.default_rng(0).integers(env.single_action_space.n, size=(env.attempts + 1, LEARNERS))
    start, over, steps = time.process_time(), 0, 0
    for action in actions:
        _, _, left, spent, _ = env.step(action)
        steps, over = steps + LEARNERS - over, (left | spent).sum()
    return steps / (time.process_time() - start)


def edusim(env):
    """Only its steps are timed, not the start or the end of an episode."""
    seconds, actions = 0.0, np.random.default_rng(0).integers(10, size=(1000, 75)).tolist()
    for episode in actions:
        env.begin_episode()
        start = time.process_time()
        for action in episode:
            env.step(action)
        seconds += time.process_time() - start
        env.end_episode()
    return np.size(actions) / seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course")
    parser.add_argument("edusim", help="the folder that EduSim was installed in")
    arguments = parser.parse_args()
    sys.path.append(arguments.edusim)
    sample = random.sample  # EduSim samples from a set, which Python 3.11 refuses.
    random.sample = lambda population, count: sample(list(population), count)
    from EduSim.Envs import KSS

    syllabus, rival = fit_syllabus(arguments.course), KSS(learner_num=4000)
    fast, slow = np.median([(ours(syllabus), edusim(rival)) for _ in range(ROUNDS)], axis=0)
    print(f"steps a CPU second: {fast:,.0f} at {LEARNERS:,} learners; EduSim {slow:,.0f}; {fast / slow:.1f}x")


if __name__ == "__main__":
    main()
