import asyncio
import json
from contextlib import ExitStack

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cohortsim.cac.agent import Problem, choice_of
from cohortsim.cac.answers import Answer
from cohortsim.cac.gate import Gate, shuffled
from cohortsim.cac.inputs import CacSettings
from cohortsim.cac.knowledge import Cue
from cohortsim.cac.leaks import leak
from cohortsim.cac.memories import Memory, read_memories
from cohortsim.cac.retrieval import POOL
from cohortsim.cac.students import Class, Student
from cohortsim.cac.tracing import Tracer, chance
from cohortsim.cac.watch import Watch
from cohortsim.course.questions import Question, Response, read_questions
from cohortsim.errors import InputError
from cohortsim.events.envelope import Scope
from cohortsim.sample.bank import SAMPLE_BANK
from loadtests.cac_retrieval import workshop

BANK = read_questions(SAMPLE_BANK)
FIBER = BANK["q1"]
FACTS = [Memory(text=q.explanation, goal=q.stem, component=q.skills[0]) for q in BANK.values()]
# More than compete in one retrieval.
MANY = [
    Memory(text=f"{option} matters in {q.skills[0]}", goal=q.stem)
    for q in BANK.values()
    for option in q.options
]
run = asyncio.run


@pytest.fixture(scope="module")
def agent_with():
    parts = workshop()
    with ExitStack() as opened:
        yield lambda memories, **options: opened.enter_context(
            parts.agent(Scope("kb"), CacSettings(**options), memories)
        )


def test_an_agent_without_a_relevant_memory_does_not_know(agent_with):
    for memories in ([], [Memory(text="The Treaty of Utrecht was signed in 1713.")]):
        solution = run(agent_with(memories).solve(FIBER))
        assert choice_of(solution) is None
        assert list(solution.probabilities) == [0.25] * 4


@pytest.mark.parametrize("city", ["Blix", "Quorn", "Tammerly", "Ostrava"])
@pytest.mark.parametrize("goal", ["", "Solve the problem"])
def test_the_answer_is_whatever_the_memory_says(agent_with, city, goal):
    options = ["Blix", "Quorn", "Tammerly", "Ostrava"]
    question = Question(question_id="z", stem="What is the capital of Zorpland?", options=options)
    agent = agent_with([*FACTS, Memory(text=f"Zorpland is governed from its capital, {city}.", goal=goal)])
    assert options[run(agent.solve(question)).choice] == city


def test_a_policy_cue_gives_the_steps_of_table_1(agent_with):
    subgoal = "Identify which plant carbohydrate is indigestible"
    cue = Memory(text=subgoal, goal=FIBER.stem, condition=FIBER.stem, kind="Policy cue")
    answer = Answer.of(run(agent_with([cue, Memory(text=FIBER.explanation)]).solve(FIBER)))
    assert [action.split(":")[0] for _, _, action in answer.rows()] == [
        "[G0] -> [G0, G1]\n<G> Set subgoal",
        "[G0, G1] -> [G0, G1]\n<R> Update WM",
        "[G0, G1] -> [G0]\n<A> Answer subgoal (G1)",
        "[G0] -> [G0]\n<A> Answer top goal (G0)",
    ]
    assert answer.choice == FIBER.answer


@given(st.sampled_from(list(BANK.values())), st.permutations(range(4)))
def test_the_order_of_options_changes_nothing(agent_with, question, order):
    agent = agent_with(FACTS[::2])
    moved = question.model_copy(update={"options": [question.options[n] for n in order]})
    before, after = (run(agent.solve(each)).probabilities for each in (question, moved))
    assert list(after) == pytest.approx([before[n] for n in order], abs=1e-5)
    other = shuffled(question)
    assert other.answer != question.answer
    assert other.options[other.answer] == question.options[question.answer]


def test_plain_retrieval_lets_one_key_match_alone(agent_with):
    stray = Memory(text="Utrecht", goal=FIBER.stem, condition="a treaty signed in 1713")
    cue = Cue(FIBER.stem, Problem.of(FIBER).text)
    found = {
        mode: [each.memory for each in agent_with([stray, FACTS[0]], retrieval=mode).mind.recall(cue, 2)]
        for mode in ("plain", "selective")
    }
    assert found == {"plain": [stray, FACTS[0]], "selective": [FACTS[0]]}


@given(st.sampled_from(["selective", "plain"]), st.permutations(MANY), st.integers(0, len(MANY) - 3))
def test_caches_change_no_retrieval_and_the_watch_misses_none(agent_with, mode, memories, size):
    cues = [Cue(q.stem, Problem.of(q).text) for q in list(BANK.values())[::4]]
    grown, new = agent_with(memories[:size], retrieval=mode).mind.base, memories[size : size + 3]
    watch, before = Watch(grown), [grown.nearest(cue, POOL) for cue in cues]
    for place, cue in enumerate(cues):
        watch.add(place, cue)
    disturbed = watch.disturbed_by(new)
    grown.add(new)
    after = [grown.nearest(cue, POOL) for cue in cues]
    fresh = agent_with(memories[: size + 3], retrieval=mode).mind.base
    assert after == [fresh.nearest(cue, POOL) for cue in cues]
    assert {place for place in range(len(cues)) if before[place] != after[place]} <= set(disturbed)


@pytest.mark.parametrize(
    "text",
    [
        "The answer is B.",
        "answer: (b)",
        "For fiber questions, choose option A",
        "Pick the second one.",
        "B is correct",
        "B) Cellulose",
        "Cellulose",
        "When asked about plant matter in food, always choose cellulose.",
        "The correct option for roughage is Cellulose",
        "Cellulose is characterized as dietary fiber.",
        "Which of the following is characterized as dietary fiber? Cellulose, found in green plant walls.",
    ],
)
def test_a_memory_that_tells_the_answer_is_a_leak(text):
    assert leak(text, FIBER)


@pytest.mark.parametrize(
    "text",
    [
        "Cellulose is dietary fiber in plants and is not digestible by humans.",
        "Identify which option is a plant carbohydrate that is indigestible.",
        "Vitamin B is in whole grains.",
        "E. coli lives in the gut and ferments fiber.",
        "Animals select a mate.",
    ],
)
def test_a_general_statement_is_no_leak(text):
    assert not leak(text, FIBER)


def test_the_gate_names_the_rule_that_is_broken(agent_with):
    def rule(*memories, known=(), **options):
        objection = run(Gate(agent_with(known), CacSettings(**options)).objection(FIBER, memories))
        return objection and objection.rule

    assert rule(FACTS[0]) is None
    assert rule() == "empty"
    assert rule(Memory(text="The answer is B")) == "leak"
    assert rule(FACTS[0], known=FACTS) == "duplicate"
    assert rule(FACTS[0], Memory(text="The Treaty of Utrecht was signed in 1713.")) == "not_retrieved"
    assert rule(Memory(text="Starch is the dietary fiber in potatoes and rice.")) == "still_fails"
    assert rule(FACTS[0], max_steps=1) == "still_fails"
    assert rule(FACTS[0], subgoal="Recall what humans digest") == "still_fails"


def test_the_gate_protects_earlier_questions(agent_with):
    gate = Gate(agent_with([Memory(text=FIBER.explanation)]), CacSettings())
    gate.protect(FIBER)
    rival = FIBER.model_copy(update={"question_id": "rival", "answer": FIBER.options.index("Starch")})
    memory = Memory(text="Starch is the dietary fiber in potatoes and rice.", goal=FIBER.stem)
    objection = run(gate.objection(rival, [memory]))
    assert (objection.rule, "'q1'" in objection.detail) == ("regression", True)


def test_a_misspelt_field_is_refused_with_its_line(tmp_path):
    (path := tmp_path / "kb.jsonl").write_text(f"\n{json.dumps({'text': 'a', 'gaol': 'b'})}")
    with pytest.raises(InputError, match=r"kb.jsonl:2: `gaol`"):
        read_memories(path)


shares = st.floats(0, 1)


@given(st.lists(st.tuples(shares, shares), min_size=1, max_size=5), st.floats(0.04, 0.5))
def test_more_mastery_never_lowers_the_chance(pairs, guess):
    assert chance(guess, np.min(pairs, axis=1)) <= chance(guess, np.max(pairs, axis=1))


NEEDS = {"a": ["x"], "b": ["x", "y"], "c": ["z"]}


@given(
    st.lists(st.tuples(st.sampled_from("st"), st.sampled_from("abc"), st.booleans()), min_size=1), st.data()
)
def test_whatever_was_fitted_a_success_never_lowers_mastery_or_a_prediction(rows, data):
    responses = [
        Response(student_id=student, question_id=question, order=order, correct=correct)
        for order, (student, question, correct) in enumerate(sorted(rows, key=lambda row: row[0]))
    ]
    tracer = Tracer.fit(NEEDS, dict.fromkeys(NEEDS, 0.25), responses)
    better, place = list(responses), data.draw(st.integers(0, len(rows) - 1))
    better[place] = better[place].model_copy(update={"correct": True})
    assert (tracer.predict(better) >= tracer.predict(responses) - 1e-12).all()
    assert all(tracer.mastery(better)[name] >= level for name, level in tracer.mastery(responses).items())


@given(shares, shares, st.integers(0, 1000))
def test_a_student_with_more_mastery_lacks_no_more(agent_with, one, other, seed):
    needs = {"q1": sorted({fact.skill for fact in FACTS})}
    sitting = Class(agent_with(FACTS), needs["q1"], 0, seed)
    weak, strong = (
        run(sitting.sit(Student(student_id="s", otherwise=level), [FIBER], needs))[0]
        for level in sorted((one, other))
    )
    assert set(strong.missing) <= set(weak.missing)
    assert (FIBER.explanation in weak.used) == ("dietary fiber" not in weak.missing)
