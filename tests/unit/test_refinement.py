import asyncio

import pytest

from cohortsim.course.model import Course
from cohortsim.languages import LANGUAGES
from cohortsim.languages.skeletons import skeleton, tidy
from cohortsim.refinement.beam import Beam, Brief, Draft, Scored, refine
from cohortsim.refinement.layout import Layout
from cohortsim.refinement.luck import Luck
from cohortsim.refinement.materials import gather
from cohortsim.refinement.mistakes import commit, first_change, in_words, options
from cohortsim.refinement.naming import choose_names
from cohortsim.refinement.shortlist import Shortlist
from cohortsim.v1.events_pb2 import Attempt
from cohortsim.v1.material_events_pb2 import MaterialsGathered, Slot
from tests.support import submission, task

PYTHON, C = LANGUAGES["python"], LANGUAGES["c"]


class Scripted:
    """Writes candidates whose text is their score."""

    def __init__(self, scores):
        self.scores = iter(scores)

    async def draft(self, briefs):
        return [Draft("draft", "", "") for _ in briefs]

    async def revise(self, searches, count):
        return [[Draft(str(next(self.scores)), "", "") for _ in range(count)] for _ in searches]

    async def score(self, searches, revisions):
        return [[Scored(draft, float(draft.code)) for draft in drafts] for drafts in revisions]


@pytest.mark.parametrize(
    ("scores", "best", "rounds"),
    [([0.2, 0.95], "0.95", 1), ([0.1, 0.2, 0.9, 0.3], "0.9", 2), ([0.6, 0, 0.1, 0.2, 0.3, 0.4, 1], "0.6", 3)],
)
def test_the_search_stops_at_the_threshold_or_the_last_round(scores, best, rounds):
    script = Scripted(scores)
    [search] = asyncio.run(refine([Brief(task(), Attempt())], script, script, Beam(3, 2, 0.9)))
    assert (search.draft.code, len(search.rounds)) == (best, rounds)


def test_a_skeleton_has_no_comments_names_or_layout():
    ours = skeleton(PYTHON, 'def f(ada):  # mine\n\t"""Doc."""\n\tx=ada.x;return f"{x}"', frozenset("f"))
    theirs = skeleton(PYTHON, 'def f( b ) :\n  y = b.x\n\n  return f"{y}"\n', frozenset("f"))
    assert ours.text == theirs.text == 'def f(V0_):\n    V1_ = V0_.x\n    return f"{V1_}"\n'
    assert ours.names == ("ada", "x")


def test_c_is_laid_out_so_that_indentation_cannot_mislead():
    code = "#define N 3 // mine\nint main(){int a=- -1;if(a)a++;a--;/* x */do a++;while(a<N);return 0;}"
    assert tidy(C, code).splitlines() == [
        "#define N 3",
        "",
        "int main() {",
        "    int a = - -1;",
        "    if (a)",
        "        a++;",
        "    a--;",
        "    do",
        "        a++;",
        "    while (a < N);",
        "    return 0;",
        "}",
    ]


@pytest.mark.parametrize("code", ["", "def f(:", "x = " + "(" * 5000 + "1" + ")" * 5000])
def test_what_cannot_be_printed_has_no_skeleton(code):
    assert skeleton(PYTHON, code, frozenset()) is None


def test_a_students_layout_is_learned_and_spares_strings():
    layout = Layout.of(C, ["int main()\n{\n\tint a=1,b=2;\n\tif(a)\n\t{\n\t\tb=3;\n\t}\n}\n"])
    canonical = 'int main() {\n    if (x) {\n        y = f("a = b, c", 2);\n    }\n}\n'
    assert layout.apply(C, canonical) == 'int main()\n{\n\tif(x)\n\t{\n\t\ty=f("a = b, c",2);\n\t}\n}\n'


def test_names_are_the_students_own_but_never_clash():
    slots = [
        Slot(role="total 1", name="acc", uses=9),
        Slot(role="item 1", name="sum"),
        Slot(role="item 2", name="g"),
    ]
    own = {"total 1": {"soma": 0.9}, "item 1": {"soma": 0.5}}
    ranked = Shortlist.of(slots, own, {}).likeliest({}, Luck(0), 0)
    names = choose_names(PYTHON, "V0_ = g(V1_, V2_)\n", slots, ranked, frozenset("x"))
    assert names[0] == "soma"
    assert len({*names.values(), "sum", "g", "x"}) == 6


def mined_variants(wrong, right, new):
    """What a class that once wrote `wrong` for `right` might write on a task that nobody has attempted."""
    tasks = {"task": task(), "new": task(task_id="new", reference_solution=new)}
    course = Course("c", tasks, {"s": [submission(wrong, "wrong_answer"), submission(right)]})
    materials = gather(course)
    [structure] = materials.tasks["new"].structures
    found = options(PYTHON, tasks["new"], structure.skeleton, materials)
    return [
        commit(PYTHON, structure.skeleton, option, 0) for option in found if option.id.startswith("mined")
    ]


def test_a_mined_mistake_carries_over_to_a_new_task():
    right = "for k in range(len(names) - 1):\n    print(k)\n"
    [code] = mined_variants(right.replace("- 1", "- 2"), right, "a = []\nb = max(a) - 1\n")
    assert code == "V0_ = []\nV1_ = max(V0_) - 2\n"
    assert (
        first_change(code.replace("- 2", "- 1"), code)
        == "Writes `V1_ = max(V0_) - 2` instead of `V1_ = max(V0_) - 1`"
    )


def test_a_mistake_in_a_heading_leaves_the_body_alone():
    right = "s = []\nfor k in s:\n    print(k)\n"
    [code] = mined_variants(
        right.replace("in s", "in range(s)"), right, "w = 'a'\nfor c in w:\n    c\n    c\n"
    )
    assert code == "V0_ = 'a'\nfor V1_ in range(V0_):\n    V1_\n    V1_\n"


def test_a_mistake_with_a_private_word_is_not_kept():
    assert mined_variants("x = 1\nprint(x, 'Zofia')\n", "x = 1\nprint(x)\n", "y = 2\nprint(y)\n") == []


def test_blank_lines_and_trailing_space_are_learned_by_kind_of_line():
    layout = Layout.of(C, ["\n\n#include <a.h>\nint main() {\n    int a; \n    \n    f(a);\n    f(a);\n}"])
    canonical = "#include <b.h>\n\nint main() {\n    int x;\n    g();\n    h();\n}\n"
    assert (
        layout.apply(C, canonical)
        == "\n\n#include <b.h>\nint main() {\n    int x; \n    \n    g();\n    h();\n}"
    )


def test_a_slot_takes_the_name_that_the_class_has_in_its_place():
    programs = [f"best = 0\nfor {name} in [1]:\n    best += {name}\n" for name in "xxxy"]
    histories = {f"s{n}": [submission(code, "wrong_answer")] for n, code in enumerate(programs)}
    tasks = {"task": task(reference_solution="t = 1\nfor k in [1]:\n    t *= k\n")}
    [structure] = gather(Course("c", tasks, histories)).tasks["task"].structures
    assert [dict(slot.shares) for slot in structure.slots] == [{"best": 1.0}, {"x": 0.75, "y": 0.25}]


def test_a_failing_program_is_lent_with_its_fix_in_the_same_slots():
    wrong = "spare = 1\ntotal = 0\nprint(spare)\n"
    history = [submission(wrong, "wrong_answer"), submission("total = 0\nprint(total)\n")]
    solution, lent = gather(Course("c", {"task": task()}, {"s": history})).tasks["task"].structures
    assert lent.skeleton == solution.skeleton == "V0_ = 0\nprint(V0_)\n"
    assert (lent.lapse.skeleton, lent.lapse.verdict) == ("V1_ = 1\nV0_ = 0\nprint(V1_)\n", "wrong_answer")
    assert in_words(lent.skeleton, lent.lapse.skeleton) == (
        "Adds `V1_ = 1`, and differs from a correct program in 1 more place."
    )


def test_a_failing_program_with_a_private_word_is_not_lent():
    history = [submission("print('Zofia')\n", "wrong_answer"), submission("print(1)\n")]
    assert "Zofia" not in str(gather(Course("c", {"task": task()}, {"s": history})))


def test_a_missing_semicolon_leaves_its_line_in_place():
    code = "int main() {\n    putchar(V0_);\n    V1_ = V2_;\n}\n"
    [slip] = (o for o in options(C, task("c"), code, MaterialsGathered()) if o.id == "missing-semicolon")
    assert commit(C, code, slip, 0) == code.replace(");", ")")
