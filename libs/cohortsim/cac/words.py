"""The words that carry a text's content. The stop list and the stemmer are English."""

import re
import textwrap
from functools import lru_cache

from py_rust_stemmers import SnowballStemmer  # type: ignore[import-untyped]

STOP = frozenset(
    """a an the of to in on at by for with from into as is are was were be been being am do does did has have
    had it its this that these those which what who whom whose when where why how and or but if then than so
    such will would can could may might must shall should there their they them he she his her him you your
    we our i me my s t following likely example kind something someone some any one""".split()  # noqa: SIM905
)
_stem = SnowballStemmer("english").stem_word


def every_word(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def content_words(text: str) -> list[str]:
    return list(dict.fromkeys(word for word in every_word(text) if word not in STOP))


@lru_cache(maxsize=1 << 16)
def stems(text: str) -> frozenset[str]:
    return frozenset(map(_stem, content_words(text)))


def sentences(passage: str, longest: int) -> list[str]:
    parts = re.split(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!e\.g\.)(?<!i\.e\.)\s+(?![a-z])|\n+", passage)
    return [piece.strip() for part in parts for piece in textwrap.wrap(part, longest) if stems(piece)]
