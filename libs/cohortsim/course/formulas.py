"""Keeps text that goes to a spreadsheet from being taken for a formula."""

import re

# Apostrophes already there are counted in, so that guarding can be undone.
RISKY = re.compile(r"'*([\t\r]|\s*[-=+@\uff1d\uff0b\uff0d\uff20])")


def guarded(cell: str) -> str:
    return f"'{cell}" if RISKY.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if RISKY.match(cell) else cell
