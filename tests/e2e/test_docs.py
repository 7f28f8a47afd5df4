import re
from pathlib import Path

import pytest

from cohortsim import Settings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [code for page in PAGES for code in re.findall(r"(?s)```python\n(.*?)```", page.read_text())]


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_python_examples_run(executor, example, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert capsys.readouterr().out


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            headings = re.findall(r"(?m)^#+ (.*)", (page.parent / file if file else page).read_text())
            assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_setting_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    as_options = {"preset", "model", "role_models", "judge_model", "max_tokens"}
    assert [name for name in Settings.model_fields.keys() - as_options if name.upper() not in manual] == []
