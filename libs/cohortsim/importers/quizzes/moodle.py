"""Moodle XML."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from cohortsim.errors import InputError
from cohortsim.importers.harvest import Harvest, Hints
from cohortsim.importers.quizzes.text import MAX_BYTES, category_skills, note_media, plain
from cohortsim.importers.values import SCORE, decimal

MAX_DEPTH = 100


def recognises(path: Path, _: Hints) -> bool:
    return path.suffix.lower() == ".xml"


def read(path: Path, harvest: Harvest) -> None:
    category = ""
    for number, question in enumerate(_questions(path), 1):
        place, kind = f"{path}, question {number}", question.get("type", "untyped")
        if kind == "category":
            category = question.findtext("category/text", "")
        elif kind not in ("multichoice", "truefalse"):
            harvest.skip(place, f"{kind[:40]} question")
        else:
            answers = question.findall("answer")
            options = [_text(answer) for answer in answers]
            right = [at for at, answer in enumerate(answers) if _is_right(answer)]
            feedback = "".join(_text(answers[at].find("feedback")) for at in right)
            tags = [tag.text.strip() for tag in question.findall("tags/tag/text") if tag.text]
            note_media("".join(text.text or "" for text in question.iter("text")), harvest)
            harvest.question(
                place,
                (question.findtext("idnumber") or question.findtext("name/text", "")).strip(),
                _text(question.find("questiontext")),
                [option.capitalize() for option in options] if kind == "truefalse" else options,
                right,
                explanation=_text(question.find("generalfeedback")) or feedback,
                skills=tags or category_skills(category),
            )


def _questions(path: Path) -> Iterator[Element]:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES:,} bytes")
    depth = 0
    try:
        with path.open("rb") as file:
            for event, element in iterparse(file, events=("start", "end")):
                depth += 1 if event == "start" else -1
                if depth > MAX_DEPTH:
                    raise InputError(f"{path}: nested more than {MAX_DEPTH} deep")
                if (event, depth) == ("start", 1) and element.tag != "quiz":
                    raise InputError(f"{path}: not Moodle XML, which starts with <quiz>")
                if (event, depth, element.tag) == ("end", 1, "question"):
                    yield element
                    element.clear()
    except DefusedXmlException:
        raise InputError(f"{path}: declares entities, which Moodle XML has no use for") from None
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path}: not well-formed XML: {error}") from None


def _is_right(answer: Element) -> bool:
    share = SCORE.fullmatch(answer.get("fraction", "0").strip())
    return bool(share and decimal(share[1]) == 100)


def _text(element: Element | None) -> str:
    if element is None:
        return ""
    text = element.findtext("text", "")
    return text.strip() if element.get("format") in ("plain_text", "markdown") else plain(text)
