"""What a student leaves between lines: blank lines, and white space at the ends of lines and of the file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

Gaps = Mapping[str, Sequence[str]]

GAP = re.compile(r"([ \t]*\n(?:[ \t]*\n)*)")
# Spacings move braces, after the gaps are drawn.
LONE_BRACE = re.compile(r"\s*\n[ \t]*\{")
# A line's kind is the first that it matches.
KINDS = re.compile(
    r"(?P<edge>$)|(?P<include>#\s*include|import|from|using)|(?P<define>#)|(?P<end>\}\s*$)"
    r"|(?P<close>\s*\}\s*$)|(?P<other_branch>[\s}]*el(se|if))"
    r"|(?P<heading>def |\w.*[){]\s*$)|(?P<loop>\s*(for|while|do)\b)|(?P<branch>\s*(if|switch)\b)"
    r"|(?P<return>\s*return)|(?P<declaration>\s*\w[\w<>\[\]]* +[*\w])|(?P<call>\s*[\w.]+ ?\()|(?P<step>)"
)
BARE_GUARD = re.compile(r"\s*(if|else|for|while)\b.*(?<![{:;}])$")
MOST_SEEN, LONGEST = 8, 40


def gaps_in(programs: Iterable[str]) -> dict[str, list[str]]:
    """The latest gaps of each sort, in programs whose strings and comments are masked."""
    seen = defaultdict(list)
    for code in programs:
        body = code.strip()
        lead, _, tail = code.partition(body) if body else ("", "", "")
        parts = GAP.split(LONE_BRACE.sub(" {", body))
        for sorts, gap in zip(_sorts(parts[::2]), [lead.rstrip(" \t"), *parts[1::2], tail], strict=True):
            if len(gap) <= LONGEST and not gap.strip(" \t\n"):
                for sort in sorts:
                    seen[sort].append(gap)
    return {sort: gaps[-MOST_SEEN:] for sort, gaps in seen.items()}


def spaced(code: str, gaps: Gaps, salt: int) -> str:
    """Each gap is drawn by the line that follows it, so a change to one line leaves the rest alone."""
    pieces = []
    for (exact, rough), gap, line, key in _lines(code):
        seen = gaps.get(exact) or gaps.get(rough)
        pieces += [seen[((key ^ salt) * 2654435761 >> 16) % len(seen)] if seen else gap, line]
    return "".join(pieces)


@lru_cache(maxsize=10_000)
def _lines(code: str) -> list[tuple[tuple[str, str], str, str, int]]:
    parts = GAP.split(code.strip("\n"))
    lines = [*parts[::2], ""]
    keys = (crc32(line.strip().encode()) for line in lines)
    return list(zip(_sorts(parts[::2]), ["", *parts[1::2], "\n"], lines, keys, strict=True))


def _sorts(lines: Sequence[str]) -> list[tuple[str, str]]:
    """For the gap before each line, and after the last: its exact sort, and a rougher one."""
    outermost = min(filter(None, map(_depth, lines)), default=0)
    return [_sort(before, after, _depth(after) > outermost) for before, after in pairwise(["", *lines, ""])]


@lru_cache(maxsize=20_000)
def _sort(before: str, after: str, nested: bool) -> tuple[str, str]:
    if BARE_GUARD.match(before):
        return "guarded", "guarded"
    rough = "nested " * nested + _kind(after)
    if not before or before.endswith(("{", ":")):
        rough = f"first {rough}" if before else "start"
    return f"{_kind(before)} {rough}", rough


def _depth(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def _kind(line: str) -> str:
    match = KINDS.match(line)
    return str(match and match.lastgroup)
