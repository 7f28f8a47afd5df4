"""What a model is asked for while a program is refined."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from cohortsim.course.rows import MAX_PROGRAM_CHARACTERS
from cohortsim.models.prompts import Paragraph, Part, Reply, at_most

SAMPLING = 0.7


def _program(code: str) -> str:
    fenced = re.fullmatch(r"(?s)\s*```[\w+]*\n(.*?)```\s*", code)
    code = fenced[1] if fenced else code
    if not code.strip() or len(code) > MAX_PROGRAM_CHARACTERS:
        raise ValueError("give the whole program")
    return code


class Program(Reply):
    role, template, max_tokens, temperature = "refine", "write", 900, SAMPLING
    code: Annotated[str, AfterValidator(_program)]


class Reasoning(Part):
    reasoning: Paragraph


class ReasonedProgram(Program, Reasoning):
    """Chain of thought. The last base's field comes first, so the reasoning is written before the code."""

    max_tokens = 1200


class LineEdit(Part):
    line: int
    wrong: Annotated[str, Field(json_schema_extra={"maxLength": 200})]


class LineEdits(Reply):
    """A tenth of the tokens of a whole program, and the rest of the student's style stays as it is."""

    role, template, max_tokens, temperature = "refine", "edit", 400, SAMPLING
    edits: Annotated[list[LineEdit], at_most(3)]

    def applied_to(self, code: str) -> str:
        lines = code.splitlines(keepends=True)
        for edit in self.edits:
            if 0 < edit.line <= len(lines):
                old = lines[edit.line - 1]
                indent, ending = old[: len(old) - len(old.lstrip(" \t"))], old[len(old.rstrip("\r\n")) :]
                lines[edit.line - 1] = f"{indent}{edit.wrong.strip()}{ending}" if edit.wrong.strip() else ""
        return "".join(lines)


class Score(Reply):
    role, template, max_tokens = "value", "value", 50
    score: float = Field(ge=0, le=1)
