"""Spots collaborative cheating (section 6.5): a memory that tells the answer and teaches nothing."""

import re

from cohortsim.cac.words import every_word, stems
from cohortsim.course.questions import Question

_PLACE = r"(?:first|second|third|fourth|fifth|last|1st|2nd|3rd|[4-9]th)"
_NOUN = r"(?:option|choice|answer|alternative)"
_VERB = r"(?:choose|pick|select|mark|go with)"
# "a" and "I" are also words, so they count only where a phrase ends.
_LABEL = r"(?:\(\w\)|(?:[b-hj-z]|\d)(?![\w'-]|\.\w)|[ai](?=\s*(?:[.,;:!)]|$|is\b|because\b)))"
POINTS = re.compile(
    rf"""\b{_NOUN}(?:[\s:=#"'*-]|\b(?:is|be|was|always|here|must|should|letter|number)\b)+{_LABEL}
    | \b{_VERB}\s+(?:the\s+)?(?:letter\s+)?["'*]*(?!\d){_LABEL}
    | \b{_PLACE}\s+{_NOUN}\b | \b(?:{_VERB}|{_NOUN}\s+is)\s+the\s+{_PLACE}(?:\s+one\b|\W*$)
    | (?:^|[.:;]\s+)\(?[a-z]\)?\s+is\s+(?:the\s+)?(?:correct|right|wrong|incorrect|answer)\b
    | ^\W*(?:it(?:'s|\s+is)\s+)?[a-z]\W*$ | ^\(?[a-h](?:[):]|\.(?-i:(?!\s[a-z]+\b.{{20}})))\s""",
    re.IGNORECASE | re.VERBOSE,
)
TELLS = re.compile(
    rf"""\banswers?\b[^.]*\b(?:is|are|be)\b | \banswers?\s*[:=]
    | (?:^|[,:;.]\s*|\b(?:always|then)\s+)(?:{_VERB}|answer)\b
    | \b(?:correct|right|best)\s+{_NOUN} | \bis\s+(?:the\s+answer|correct)\b""",
    re.IGNORECASE | re.VERBOSE,
)
FILLER = stems("answer correct right option choice question asked true always fact remember yes")


def leak(text: str, question: Question) -> str:
    """How the text gives the answer away, or nothing if it does not."""
    assert question.answer is not None
    if POINTS.search(text):
        return "it names an option by its letter or place"
    answer = question.options[question.answer]
    said, asked, wanted = stems(text), stems(question.stem), stems(answer)
    if not (_quotes(text, answer) or (wanted and len(wanted & said) >= 0.8 * len(wanted))):
        return ""
    if TELLS.search(text):
        return "it says what to answer"
    adds_little = len(said - asked - wanted - FILLER) < 2
    if adds_little and not said & asked - wanted:
        return "it is little more than the answer"
    is_copied = len(every_word(question.stem)) >= 5 and _quotes(text, question.stem)
    if is_copied or (adds_little and len(said & asked) >= 0.8 * len(asked)):
        return "it restates the question with its answer"
    return ""


def _quotes(text: str, part: str) -> bool:
    return f" {' '.join(every_word(part))} " in f" {' '.join(every_word(text))} "
