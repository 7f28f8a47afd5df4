"""Decides which words of one student's program may appear in another's."""

import re
from collections import Counter

from cohortsim.course.model import Course
from cohortsim.languages import LANGUAGES
from cohortsim.languages.language import Language
from cohortsim.languages.skeletons import SLOT, tidy

# A word is public once this many students have used it, or if the course itself does.
FEWEST_AUTHORS = 3
ESCAPE = re.compile(r"\\[nt0]|%[-.\d]*l*[dficsu]")
WORD = re.compile(r"\w+|[^\x00-\x7f]")
TOO_SHORT_TO_TELL = re.compile(r"[a-zA-Z_]|[0-9]{1,3}")


def words(code: str) -> set[str]:
    return set(WORD.findall(ESCAPE.sub(" ", code)))


class PublicWords:
    def __init__(self, course: Course) -> None:
        authors: Counter[str] = Counter()
        for history in course.histories.values():
            programs = (
                tidy(language, submission.code)
                for submission in history
                if (language := LANGUAGES.get(course.tasks[submission.task_id].language))
            )
            authors.update(words("\n".join(filter(None, programs))))
        self._public = {word for word, count in authors.items() if count >= FEWEST_AUTHORS}
        for task in course.tasks.values():
            tests = (f"{test.call} {test.input} {test.expected_output}" for test in task.tests)
            self._public |= words(
                "\n".join([task.statement, task.reference_solution, *tests, *task.files.values()])
            )

    def cover(self, language: Language, code: str) -> bool:
        return all(
            TOO_SHORT_TO_TELL.fullmatch(word) or SLOT.fullmatch(word) or language.is_keyword(word)
            for word in words(code) - self._public
        )
