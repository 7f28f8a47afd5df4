"""The Aiken format: a stem, lettered options, and a line that gives the answer."""

import re
from pathlib import Path
from string import ascii_uppercase

from cohortsim.course.files import text_of
from cohortsim.errors import InputError
from cohortsim.importers.harvest import Harvest, Hints
from cohortsim.importers.quizzes.text import MAX_BYTES, opening

OPTION = re.compile(r"\s*([A-Za-z])[.)]\s+(.*)")
ANSWER = re.compile(r"(?im)^[ \t]*answer[ \t]*:[ \t]*([a-z])[.)]?[ \t]*$")


def recognises(path: Path, _: Hints) -> bool:
    return path.suffix.lower() == ".aiken" or bool(ANSWER.search(opening(path)))


def read(path: Path, harvest: Harvest) -> None:
    stem: list[str] = []
    options: list[str] = []
    for number, line in enumerate(text_of(path, MAX_BYTES).split("\n"), 1):
        place, option = f"{path}:{number}", OPTION.fullmatch(line)
        if answer := ANSWER.fullmatch(line):
            if (right := ascii_uppercase.index(answer[1].upper())) >= len(options):
                raise InputError(f"{place}: the answer is {answer[1]}, but there are {len(options)} options")
            harvest.question(place, "", "\n".join(stem).strip(), options, [right])
            stem, options = [], []
        elif option and stem and ascii_uppercase.index(option[1].upper()) == len(options):
            options.append(option[2].strip())
        elif line.strip() and options:
            raise InputError(f"{place}: expected the next option, or a line such as `ANSWER: A`")
        elif line.strip():
            stem.append(line.rstrip())
    if stem:
        harvest.skip(path, "text at the end, with no ANSWER line")
