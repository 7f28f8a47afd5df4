"""Verdicts, scores, counters and times, as graders and spreadsheets write them."""

import re
from collections.abc import Sequence
from datetime import datetime

from cohortsim.course.dates import days_come_first, moment
from cohortsim.course.tables import Line, squeezed
from cohortsim.course.verdicts import Verdict
from cohortsim.errors import InputError
from cohortsim.importers.harvest import Harvest

WORDS = {
    Verdict.CORRECT: "correct|accepted|ac|ok|pass|passed|success|solved|right|true|t|yes|y",
    Verdict.WRONG_ANSWER: r"wronganswer.*|wa|wrongoutput|presentationerror|pe|testfailed",
    Verdict.COMPILE_ERROR: r"(compil[a-z]*|syntax|build)(error|failed).*|ce",
    Verdict.RUNTIME_ERROR: r"runtimeerror.*|re|rte|crash(ed)?|exception|commandexited.*|commandterminated.*",
    Verdict.LIMIT_EXCEEDED: r"[a-z]*limitexceeded.*|[tmo]le|timeout|timedout",
    Verdict.INCORRECT: "incorrect|wrong|fail|failed|failure|error|rejected|partial(lycorrect)?|false|f|no|n",
}
VERDICT = re.compile("|".join(f"(?P<{verdict}>{words})" for verdict, words in WORDS.items()))
NUMBER = r"-?\d*[.,]?\d+(?:[eE][-+]?\d+)?"
SCORE = re.compile(rf"({NUMBER})\s*(?:(%)|/\s*({NUMBER}))?")


def named_verdict(text: str) -> Verdict | None:
    found = VERDICT.fullmatch(squeezed(text[:100]))
    return Verdict(str(found.lastgroup)) if found else None


def items(text: str) -> list[str]:
    """A list in one cell: an item a line, or between semicolons, bars or commas."""
    mark = next((mark for mark in "\n;|" if mark in text), ",")
    return [item.strip() for item in text.split(mark) if item.strip()]


def decimal(text: str) -> float:
    return float(text.replace(",", "."))


def counter(line: Line, name: str) -> float | None:
    text = re.sub(r"(?<=\d)[,.'\s](?=\d{3}\b)", "", line.figure(name))
    if text and not re.fullmatch(NUMBER, text):
        raise InputError(f"{line.place}: `{name}` is not a number")
    return decimal(text) if text else None


def times(lines: Sequence[Line], harvest: Harvest, *names: str) -> list[datetime | None]:
    """From the first of these fields that each line has. The whole column settles what 01/02/2024 means."""
    texts = [next(filter(None, map(line.figure, names)), "") for line in lines]
    day_first = days_come_first(texts) if harvest.hints.day_first is None else harvest.hints.day_first
    read: dict[str, datetime] = {}
    for line, text in zip(lines, texts, strict=True):
        try:
            if text and text not in read:
                read[text] = moment(text, day_first)
        except ValueError as error:
            remedy = ", or give --day-first or --month-first" * ("more than one" in str(error))
            raise InputError(f"{line.place}: {error}{remedy}") from None
    return [*map(read.get, texts)]


class Marks:
    """Reads a column of verdicts or scores. Only full marks pass, unless the user names a pass mark."""

    def __init__(self, texts: Sequence[str], harvest: Harvest) -> None:
        self._pass_mark = harvest.hints.pass_mark
        bare = (decimal(text) for text in set(texts) if re.fullmatch(NUMBER, text))
        self._highest = max(bare, default=0)

    def verdict(self, text: str, place: str) -> Verdict | None:
        if not (score := SCORE.fullmatch(text)):
            return named_verdict(text)
        return Verdict.CORRECT if decimal(score[1]) >= self._needed(score, place) else Verdict.INCORRECT

    def _needed(self, score: re.Match[str], place: str) -> float:
        if self._pass_mark is not None:
            return self._pass_mark
        if score[2] or score[3]:
            return decimal(score[3] or "100")
        if self._highest > 1 and self._highest != 100:
            raise InputError(f"{place}: scores reach {self._highest:g}; say which pass, with --pass-mark")
        return max(self._highest, 1)
