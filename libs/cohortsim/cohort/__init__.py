"""Synthetic learners who learn. Importing this registers `cohortsim/Course-v0` with Gymnasium."""

import gymnasium

gymnasium.register(
    "cohortsim/Course-v0",
    entry_point="cohortsim.cohort.environment:CourseEnv",
    vector_entry_point="cohortsim.cohort.environment:CourseVectorEnv",
)
