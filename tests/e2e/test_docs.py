import re
from pathlib import Path

import pytest
from typer.main import get_command

from cohortsim import Settings
from cohortsim.cli.app import app
from cohortsim.events.kafka.cluster import Cluster
from cohortsim_services.host.settings import HostSettings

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
            target = page.parent / file if file else page
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(errors="ignore"))
            assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_setting_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    as_options = {"preset", "model", "role_models", "judge_model", "max_tokens"}
    names = {name for kind in (Settings, Cluster, HostSettings) for name in kind.model_fields} - as_options
    assert [name for name in names if f"COHORTSIM_{name.upper()}" not in manual] == []


def test_the_reference_names_every_command():
    def commands(group, above=""):
        for name, command in group.commands.items():
            yield from commands(command, f"{name} ") if hasattr(command, "commands") else [above + name]

    reference = (ROOT / "docs" / "reference.md").read_text()
    assert [name for name in commands(get_command(app)) if f"`{name}`" not in reference] == []


def test_the_papers_page_names_files_that_exist():
    paths = re.findall(r"`(\w+/[\w.]*)`", (ROOT / "docs" / "papers.md").read_text())
    assert [path for path in paths if not (ROOT / "libs" / "cohortsim" / path).exists()] == []
