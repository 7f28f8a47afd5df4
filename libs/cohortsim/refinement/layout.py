"""A student's layout: how they indent and space their code."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import Self

from cohortsim.languages.catalogue import Spacing
from cohortsim.languages.language import Language
from cohortsim.languages.printer import INDENT
from cohortsim.languages.trees import Edit, edited, text
from cohortsim.refinement.gaps import Gaps, gaps_in, spaced

MASK = "\0"
FIRST_INDENT = re.compile(r"(?m)^(?:\S.*)?[:{] *\n+( {1,8}|\t)\S")


@dataclass(frozen=True)
class Layout:
    indent: str = INDENT
    spacings: tuple[Spacing, ...] = ()
    gaps: Gaps = field(default_factory=dict)

    @classmethod
    def of(cls, language: Language, programs: Sequence[str]) -> Self:
        bare = [_masked(language, code.replace("\r\n", "\n"))[0] for code in programs]
        indents = Counter(indent for code in bare for indent in FIRST_INDENT.findall(code))

        def count(pattern: re.Pattern[str]) -> int:
            return sum(len(pattern.findall(code)) for code in bare)

        preferred = (
            spacing for spacing in language.spacings if count(spacing.variant) > count(spacing.canonical)
        )
        return cls(max(indents, key=indents.__getitem__, default=INDENT), tuple(preferred), gaps_in(bare))

    def apply(self, language: Language, skeleton: str, salt: int = 0) -> str:
        code, literals = _masked(language, skeleton)
        code = spaced(_indented(code, self.indent), self.gaps, salt)
        for spacing in self.spacings:
            code = spacing.canonical.sub(spacing.becomes, code)
        return "".join(chain(*zip(code.split(MASK), [*literals, ""], strict=True)))


@lru_cache(maxsize=20_000)
def _indented(code: str, indent: str) -> str:
    return re.sub(rf"(?m)^({INDENT})+", lambda lead: indent * (len(lead[0]) // len(INDENT)), code)


@lru_cache(maxsize=20_000)
def _masked(language: Language, code: str) -> tuple[str, tuple[str, ...]]:
    """The code with its strings and comments taken out, and those in order."""
    edits: list[Edit] = []
    literals = []
    for node in sorted(
        language.captures("names", language.parse(code)).get("opaque", ()), key=lambda n: n.start_byte
    ):
        if not edits or node.start_byte >= edits[-1].end:
            edits.append(Edit.of(node, MASK))
            literals.append(text(node))
    return edited(code, edits), tuple(literals)
