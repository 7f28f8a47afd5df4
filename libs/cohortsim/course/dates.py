"""Dates in any spelling that has only one meaning."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from warnings import catch_warnings

from dateutil import parser

# Which of its first two numbers is the day depends on who wrote it.
NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?)[-/.](\d\d?)[-/.]\d\d")
SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def moment(text: str, day_first: bool | None = None) -> datetime:
    """In UTC, which a time with no zone is taken to be in. Raises ValueError, with the remedy."""
    read = _read(text.strip(), day_first)
    return read.astimezone(UTC) if read.tzinfo else read.replace(tzinfo=UTC)


def days_come_first(texts: Iterable[str]) -> bool | None:
    """What a column of dates shows of itself: a 13 cannot be a month."""
    pairs = {(int(found[1]), int(found[2])) for text in texts if (found := NUMERIC.search(text))}
    shown = {first > 12 for first, second in pairs if max(first, second) > 12}
    return shown.pop() if len(shown) == 1 else None


def _read(text: str, day_first: bool | None) -> datetime:
    if re.fullmatch(r"(\d{9,10}|\d{12,13})(\.\d+)?", text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    if re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", text):
        return SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    orders = (False, True) if day_first is None else (day_first, day_first)
    try:
        with catch_warnings(action="ignore"):  # A zone's abbreviation says too little to be used.
            readings = {
                parser.parse(text, dayfirst=order and bool(NUMERIC.search(text)), default=default)
                for order, default in zip(orders, (datetime(2000, 1, 1), datetime(2004, 3, 2)), strict=True)
            }
    except (ValueError, OverflowError):
        raise ValueError(f"{text[:40]!r} is not a date; write it as 2024-03-01T14:30:00") from None
    if len(readings) > 1:
        raise ValueError(f"{text[:40]!r} could be more than one date; write it as 2024-03-01T14:30:00")
    return readings.pop()
