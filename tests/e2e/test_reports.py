"""Opens the reports in a real browser."""

import json
import shutil
from base64 import b64decode

import pytest
from defusedxml.ElementTree import fromstring
from playwright.sync_api import sync_playwright

from cohortsim import SAMPLE_COURSE, cac_compile, evaluate, simulate
from cohortsim.curriculum.compare import compare
from cohortsim.embedded.replay import replay
from cohortsim.report.html.students import Students
from cohortsim.report.written import written
from tests.support import missing_tool, read_rows, write_course

QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
)
MARKUP = "</pre><script>alert(1)</script><img src=x.png>$\\frac$ 学\x07"


@pytest.fixture(scope="module")
def visit():
    """Gives a report's text and its charts' text, having checked that it loads cleanly and alone."""
    chromium = shutil.which("chromium") or missing_tool("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=[*QUIET.split(), "--disable-sync"]
        )

        def opened(folder):
            page, address, noise, requests = browser.new_page(), (folder / "report.html").as_uri(), [], []
            for event in ("console", "pageerror", "dialog", "requestfailed"):
                page.on(event, lambda what: noise.append(what))
            page.on("request", lambda request: requests.append(request.url))
            page.goto(address)
            assert (noise, [url for url in requests if not url.startswith("data:")]) == ([], [address])
            assert page.locator("script").count() == 0
            images = page.evaluate("[...document.images].map(image => [image.naturalWidth, image.src])")
            assert all(width for width, _ in images)
            for width in (1200, 390):
                page.set_viewport_size({"width": width, "height": 800})
                assert page.evaluate("document.documentElement.scrollWidth") <= width
            drawn = [
                " ".join(fromstring(b64decode(source.partition(",")[2])).itertext()) for _, source in images
            ]
            return page.text_content("body"), drawn

        yield opened
        browser.close()


def test_a_simulation_marks_what_is_doubtful_and_keeps_text_as_text(executor, visit, tmp_path):
    tasks, rows = (read_rows(SAMPLE_COURSE / f"{name}.jsonl") for name in ("tasks", "submissions"))
    tasks[-1] |= {
        "task_id": f"<b>{MARKUP}",
        "tests": [],
        "reference_solution": f"print({json.dumps(MARKUP)} + 1)\n",
    }
    rows = [row | {"student_id": row["student_id"].replace("s01", MARKUP)} for row in rows]
    done = simulate(
        write_course(tmp_path / "<i>", tasks, rows), tmp_path / "out", tasks=[tasks[-1]["task_id"]]
    )
    replay(done.folder, student=MARKUP)
    text, (bars, mastery, graph, calibration, learning) = visit(done.folder)
    assert all(
        part in text for part in ("<i>", "<script>alert(1)", "30 of 30 results are unverified", "0 tokens")
    )
    assert all(part in bars for part in ("<b></pre>", "no history", "unverified"))
    assert ("s02" in mastery, "comes before" in graph) == (True, True)
    assert ("predicted" in calibration, "got it right" in learning) == (True, True)


def test_ten_thousand_learners_fit_in_a_small_page(visit, tmp_path):
    simulate(SAMPLE_COURSE, tmp_path, learners=10_000, tasks=["merge-bookings"], outcomes_only=True)
    assert "of the 10,000 students" in visit(tmp_path)[0]
    with written(tmp_path) as last:
        mastery = Students.of(last.runs, 10_000, None).mastery
    assert 100 < len({tuple(own.values()) for own in mastery.values()}) < 1000
    assert (tmp_path / "report.html").stat().st_size < 1_000_000


def test_an_evaluation(visit, tmp_path):
    done = evaluate(SAMPLE_COURSE, tmp_path, outcomes_only=True, students=1)
    text, drawn = visit(tmp_path)
    assert f"{done.new_tasks.outcomes['cohortsim']['brier'].value:.3f}" in text
    assert "really passed" in drawn[0]


def test_a_comparison_of_policies(visit, tmp_path):
    done = compare(SAMPLE_COURSE, tmp_path, learners=40, attempts=10, sweep=False)
    text, drawn = visit(tmp_path)
    assert f"{100 * done.policies[0].overall.gain.value:+.1f}" in text
    assert all(policy.name in chart for policy in done.policies for chart in drawn)


def test_a_compilation(visit, tmp_path):
    facts = {"bees": "honey", "cows": "milk", "hens": "eggs"}
    questions = [
        {
            "question_id": f"<b>{animal}",
            "stem": f"What do {animal} give us?",
            "options": list(facts.values()),
            "answer": answer,
            "explanation": f"{animal} make {food}" if answer else "",
        }
        for answer, (animal, food) in enumerate(facts.items())
    ]
    (tmp_path / "questions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in questions))
    done = cac_compile(tmp_path / "questions.jsonl", tmp_path / "kb.jsonl", tmp_path / "out")
    text, drawn = visit(tmp_path / "out")
    assert (done.failed, "<b>bees" in text, "questions met" in drawn[0]) == (["<b>bees"], True, True)
