"""A table with a question in each row."""

import re
from collections.abc import Sequence
from pathlib import Path
from string import ascii_lowercase

from cohortsim.course.sheets import TABLES
from cohortsim.course.tables import Layout, Line, squeezed
from cohortsim.errors import InputError
from cohortsim.importers.harvest import Harvest, Hints
from cohortsim.importers.quizzes.text import TRUE_OR_FALSE
from cohortsim.importers.values import items

LAYOUT = Layout(
    {
        "question_id": "id",
        "stem": "question questiontext prompt",
        "options": "choices",
        "first_option": "a optiona choicea answera option1 choice1 answer1 distractor1 incorrect1 wrong1",
        "answer": "correct correctanswer correctoption key answerkey",
        "explanation": "feedback rationale",
        "skills": "skill topic tags",
        "prerequisites": "",
    },
    required=("stem", "options|first_option"),
)
OPTION = re.compile(r"(option|choice|answer)?[a-z]|(option|choice|answer|distractor|incorrect|wrong)\d\d?")
WAYS = ("a letter", "an option's text", "counted from 1", "counted from 0")


def recognises(path: Path, hints: Hints) -> bool:
    return path.is_file() and path.suffix.lower() in TABLES and LAYOUT.choosing(hints.columns).fits(path)


def read(path: Path, harvest: Harvest) -> None:
    lines = list(LAYOUT.choosing(harvest.hints.columns).read(path))
    cells = [*map(_options, lines)]
    keys = _keys(lines, cells)
    for line, options, key in zip(lines, cells, keys, strict=True):
        harvest.question(
            line.place,
            line.text("question_id"),
            line.text("stem"),
            [option for option in options if option],
            None if key is None else [sum(map(bool, options[:key]))],
            explanation=line.text("explanation"),
            skills=items(line.text("skills")),
            prerequisites=items(line.text("prerequisites")),
        )


def _options(line: Line) -> list[str]:
    """With a gap for each empty cell, so that letters keep their meaning."""
    named = zip(map(squeezed, line.headings), map(str.strip, line.values), strict=False)
    cells = dict(sorted(((h, v) for h, v in named if OPTION.fullmatch(h)), key=lambda c: (len(c[0]), c[0])))
    options = items(line.text("options")) if "options" in line.cells else list(cells.values())
    if any(heading.startswith(("distractor", "incorrect", "wrong")) for heading in cells):
        return sorted([line.text("answer"), *options])  # So that the answer is not always first.
    return options if any(options) or line.text("answer").title() not in TRUE_OR_FALSE else TRUE_OR_FALSE


def _keys(lines: Sequence[Line], cells: Sequence[list[str]]) -> list[int | None]:
    """An answer is an option's letter, its text or its number: whichever fits the whole column."""
    readings = [_readings(line.text("answer"), options) for line, options in zip(lines, cells, strict=True)]
    keyed = [(line, ways) for line, ways in zip(lines, readings, strict=True) if line.text("answer")]
    fitting = [way for way in WAYS if all(way in ways for _, ways in keyed)]
    keys: list[int | None] = []
    for line, ways in zip(lines, readings, strict=True):
        meanings = {way: ways[way] for way in fitting or ways if way in ways}
        if line.text("answer") and not meanings:
            raise InputError(f"{line.place}: the answer is not an option's letter, number or text")
        if len(set(meanings.values())) > 1 and WAYS[0] not in fitting:
            raise InputError(f"{line.place}: the answer could be {' or '.join(meanings)}; give its letter")
        keys.append(next(iter(meanings.values()), None))
    return keys


def _readings(answer: str, options: list[str]) -> dict[str, int]:
    label = re.sub(r"^(option|choice) *|[.)]$|^\(", "", answer.lower())
    folded = [option.casefold() for option in options]
    number = int(label) if re.fullmatch(r"[0-9]{1,2}", label) else -1
    places = (
        ascii_lowercase.find(label) if len(label) == 1 else -1,
        options.index(answer) if answer in options else [*folded, answer.casefold()].index(answer.casefold()),
        number - 1,
        number,
    )
    return {way: at for way, at in zip(WAYS, places, strict=True) if 0 <= at < len(options) and options[at]}
