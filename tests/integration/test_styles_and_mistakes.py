import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cohortsim.course.verdicts import outcome
from cohortsim.events.envelope import Scope
from cohortsim.judging.checks import check_task
from cohortsim.languages import LANGUAGES
from cohortsim.languages.skeletons import fixed_names, skeleton, tidy
from cohortsim.languages.trees import edited
from cohortsim.refinement.gaps import KINDS
from cohortsim.refinement.layout import Layout
from cohortsim.refinement.mistakes import commit, options
from cohortsim.refinement.naming import choose_names, renamed
from cohortsim.refinement.phrasing import phrasings, reworded
from cohortsim.v1.material_events_pb2 import MaterialsGathered, Slot
from tests.programs import TASKS

AWKWARD_NAMES = [
    "sum",
    "len",
    "EOF",
    "printf",
    "index",
    "y1",
    "int",
    "f",
    "main",
    "BUFSIZ",
    "e",
    "x",
    "_",
    "max",
    "é",
    "count",
    "wait",
]
each_language = pytest.mark.parametrize("task", TASKS, ids=lambda task: task.language)


def parts(task):
    language = LANGUAGES[task.language]
    shape = skeleton(language, task.reference_solution, fixed_names(task))
    return language, shape, options(language, task, shape.text, MaterialsGathered())


@each_language
def test_styling_never_changes_a_verdict(execute, task):
    @settings(max_examples=4 if task.language in ("cpp", "java") else 30)  # Their compilers are slow.
    @given(data=st.data())
    def check(data):
        style_and_compare(execute, task, data)

    check()


def style_and_compare(execute, task, data):
    language, shape, mistakes = parts(task)
    mistake = data.draw(st.none() | st.sampled_from(mistakes))
    program = commit(language, shape.text, mistake, 0) if mistake else shape.text
    spacings = tuple(spacing for spacing in language.spacings if data.draw(st.booleans()))
    kinds = [
        "start",
        "guarded",
        *(place + k for place in ("", "first ", "nested ") for k in KINDS.groupindex),
    ]
    gaps = {kind: ["\n", " \n\t\n", "\n\n  \n"] for kind in kinds} | {"edge": ["", "\n  "]}
    layout = Layout(data.draw(st.sampled_from(["\t", " ", "  ", "        "])), spacings, gaps)
    slots = [Slot(role=role) for role in shape.roles]
    wishes = [(number, data.draw(st.sampled_from(AWKWARD_NAMES))) for number in range(len(slots))]
    names = choose_names(language, program, slots, wishes, fixed_names(task))
    habits = tuple(data.draw(st.integers(0, len(habit.forms) - 1)) for habit in language.habits)
    worded = reworded(language, program, phrasings(language, " ".join(task.compile_flags), habits)[1])
    bare, styled = execute(task, program, renamed(layout.apply(language, worded), names))
    assert (styled.verdict, styled.failed_tests) == (bare.verdict, bare.failed_tests)


@each_language
def test_every_habit_keeps_a_program_correct(execute, task):
    language, shape, _ = parts(task)
    root = language.parse(shape.text)
    forms = [habit.edits(root, form) for habit in language.habits for form in range(len(habit.forms))]
    programs = {tidy(language, edited(shape.text, edits)) for edits in forms}
    assert len(programs) > len(language.habits)
    assert {run.verdict for run in execute(task, *programs)} == {"correct"}


@each_language
def test_every_catalogued_mistake_applies_and_compiles_as_it_says(execute, task):
    language, shape, mistakes = parts(task)
    assert {mistake.id for mistake in mistakes} == {mistake.id for mistake in language.mistakes}
    executed = execute(task, *(commit(language, shape.text, mistake, 0) for mistake in mistakes))
    surprises = [
        mistake.id
        for mistake, run in zip(mistakes, executed, strict=True)
        if (run.verdict == "compile_error") != (mistake.verdict == "compile_error")
    ]
    assert surprises == []
    assert sum(outcome(run.verdict) != "correct" for run in executed) > 0.7 * len(mistakes)


def test_the_sample_courses_verdicts_are_real(execute, executor, sample):
    for task in sample.tasks.values():
        check = asyncio.run(check_task(executor, Scope("tests"), task, []))
        logged = [s for s in sample.submissions() if s.task_id == task.task_id][:8]
        executed = execute(check.task, task.reference_solution, "", *(s.code for s in logged))[2:]
        assert [run.verdict for run in executed] == [s.verdict for s in logged]
