"""Moodle's GIFT format."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from cohortsim.course.files import text_of
from cohortsim.errors import InputError
from cohortsim.importers.harvest import Harvest, Hints
from cohortsim.importers.quizzes.text import (
    MAX_BYTES,
    TRUE_OR_FALSE,
    category_skills,
    note_media,
    opening,
    plain,
)

# While a question is taken apart, each escaped character is stood in for by a private one.
ESCAPED = {mark: chr(0xF0000 + at) for at, mark in enumerate("\\:#={}~n")}
RESTORED = str.maketrans({private: "\n" if mark == "n" else mark for mark, private in ESCAPED.items()})
MARKUP = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
TITLE = re.compile(r"(?s)\s*::(.*?)::")
ANSWER = re.compile(r"([=~])\s*(?:%(-?\d+(?:\.\d+)?)%)?([^=~#]*)(?:#([^=~]*))?")
HTML = re.compile(r"</\w+>|<(br|img)\b")


def recognises(path: Path, _: Hints) -> bool:
    return path.suffix.lower() == ".gift" or bool(
        re.search(r"(?i)\{\s*([=~#]|(t|f|true|false)\s*[#}])", opening(path))
    )


def read(path: Path, harvest: Harvest) -> None:
    category = ""
    for number, block in _blocks(path):
        comments = " ".join(line for line in block if line.lstrip().startswith("//"))
        body = [line for line in block if not line.lstrip().startswith("//")]
        if body and body[0].lstrip().startswith("$CATEGORY:"):
            category = body.pop(0).partition(":")[2]
        if body:
            source = re.sub(r"\\([\\:#={}~n])", lambda escape: ESCAPED[escape[1]], "\n".join(body))
            skills = re.findall(r"\[tag:([^\]]+)\]", comments) or category_skills(category)
            name = "".join(re.findall(r"\[id:([^\]]+)\]", comments)[:1])
            _question(f"{path}:{number}", source, name, skills, harvest)


def _blocks(path: Path) -> Iterator[tuple[int, list[str]]]:
    numbered = enumerate(text_of(path, MAX_BYTES).split("\n"), 1)
    for filled, group in groupby(numbered, key=lambda pair: bool(pair[1].strip())):
        if filled:
            numbers, block = zip(*group, strict=True)
            yield numbers[0], list(block)


def _question(place: str, source: str, name: str, skills: list[str], harvest: Harvest) -> None:
    if title := TITLE.match(source):
        name, source = name or _text(title[1], "plain"), source[title.end() :]
    before, opened, rest = source.partition("{")
    inside, closed, after = rest.partition("}")
    if opened and not closed:
        raise InputError(f"{place}: this question's {{ is not closed before the next empty line")
    markup = found[1] if (found := MARKUP.match(before)) else "moodle"
    inside, _, explanation = inside.partition("####")
    answers, truth = ANSWER.findall(inside), inside.partition("#")[0].strip().upper()
    if truth in ("T", "TRUE", "F", "FALSE"):
        options, right = TRUE_OR_FALSE, [int(truth[0] == "F")]
    elif other := _other_kind(bool(opened), inside.strip()):
        return harvest.skip(place, other)
    else:
        options = [_text(text, markup) for _, _, text, _ in answers]
        right = [
            at for at, (mark, share, *_) in enumerate(answers) if float(share or 100 * (mark == "=")) == 100
        ]
        explanation = explanation or "".join(answers[at][3] for at in right)
    note_media(source, harvest)
    stem = _text(f"{before}_____{after}" if _text(after, markup) else before, markup)
    return harvest.question(
        place, name, stem, options, right, explanation=_text(explanation, markup), skills=skills
    )


def _other_kind(has_answers: bool, answers: str) -> str:
    if not has_answers:
        return "description, which asks nothing"
    if not answers:
        return "essay question"
    if answers.startswith("#"):
        return "numerical question"
    if "~" not in answers:
        return "matching question" if "->" in answers else "short-answer question"
    return ""


def _text(source: str, markup: str) -> str:
    if own := MARKUP.match(source):
        markup, source = own[1], source[own.end() :]
    text = source.translate(RESTORED).strip()
    return plain(text) if markup == "html" or (markup == "moodle" and HTML.search(text)) else text
