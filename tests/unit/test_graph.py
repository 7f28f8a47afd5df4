from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from cohortsim.graph.blame import blame
from cohortsim.graph.edges import settle
from cohortsim.graph.extraction import extract, foremost
from cohortsim.graph.profiles import profile
from cohortsim.graph.prototype import prototype, records
from cohortsim.languages import LANGUAGES
from cohortsim.languages.concepts import CONCEPTS
from cohortsim.mapping.stage import map_prototype
from cohortsim.v1.events_pb2 import Record
from tests.support import submission, task

TOTAL = "def f(n):\n    t = 0\n    for i in range(n + 1):\n        t += i\n    return t\n"


def test_concepts_run_from_syntax_up_to_algorithms():
    found = extract("python", TOTAL).concepts
    assert {"variables", "for loops", "accumulation"} <= set(found)
    assert not {"nested loops", "recursion", "searching"} & set(found)
    assert "recursion" in extract("c", "int f(int n) { return n ? f(n - 1) : 0; }").concepts
    assert "searching" not in extract("python", "for a in b:\n    if a:\n        c = 1\n").concepts


def test_every_concept_that_is_named_exists():
    related = {name for c in CONCEPTS.values() for name in (c.is_a, c.part_of, c.within, *c.needs) if name}
    blamed = {name for language in LANGUAGES.values() for m in language.mistakes for name in m.concepts}
    assert related | blamed <= CONCEPTS.keys()


@given(st.lists(st.sampled_from(list(CONCEPTS)), max_size=3), st.sets(st.sampled_from(list(CONCEPTS))))
def test_a_record_keeps_at_most_15_concepts_and_every_level(required, offered):
    kept = foremost(required, offered)
    assert len(kept) == min(15, len({*required, *offered}))
    assert set(required) <= set(kept)
    assert {CONCEPTS[name].level for name in offered} <= {CONCEPTS[name].level for name in kept}


def test_the_commonest_relation_wins_a_pair():
    [edge] = settle(Counter({("a", "Part_of", "b"): 2, ("b", "Used_for", "a"): 5, ("a", "Used_for", "b"): 1}))
    assert (edge.source, edge.relation, edge.target, edge.votes, edge.votes_against) == (
        "b",
        "Used_for",
        "a",
        5,
        3,
    )


def test_blame_follows_the_students_own_fix():
    failure = submission(TOTAL.replace("n + 1", "n"), "wrong_answer")
    assert "loop bounds" in blame("python", failure, submission(TOTAL))


def test_blame_follows_the_compiler():
    failure = submission(
        "", "compile_error", feedback="main.c:4:5: error: ISO C90 forbids mixed declarations"
    )
    assert blame("c", failure, None) == ["declarations"]


def test_only_blamed_concepts_are_bad():
    history = [submission(TOTAL.replace("t += i", "t = i"), "wrong_answer"), submission(TOTAL)]
    course_task = task(reference_solution=TOTAL)
    failed, passed = records(history, {"task": course_task}, {"task": profile(course_task, [], {})})
    assert "accumulation" in failed.bad
    assert "functions" in failed.good
    assert not passed.bad


def test_recent_evidence_counts_for_more():
    def mastery(*goods):
        evidence = [
            Record(task_id=str(n), **{"good" if good else "bad": ["loops"]}) for n, good in enumerate(goods)
        ]
        return prototype("s", evidence, []).mastery[0]

    improving, slipping = mastery(False, False, True, True), mastery(True, True, False, False)
    assert improving.level > slipping.level
    assert slipping.summary == "Weak: right in 2 of 4 submissions, and wrong in the latest."


def test_mapping_takes_the_students_own_top_concepts_and_the_record_with_most():
    evidence = [Record(good=["a"]), Record(good=["b"], bad=["c"]), Record(good=["d", "e", "a"])]
    mapping = map_prototype(prototype("s", evidence, []), ["unmet", "c", "b", "a", "d"], top=3)
    assert [state.concept for state in mapping.concepts] == ["c", "b", "a"]
    assert mapping.records == [1]
    assert not map_prototype(prototype("s", [], []), ["a"], top=3).records
