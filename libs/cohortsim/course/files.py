"""Reads users' files line by line, so that every complaint can name its place, and writes them whole."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from cohortsim.errors import InputError

MAX_LINE_CHARACTERS = 20_000_000
MAX_FILE_BYTES = 4 << 30

RowT = TypeVar("RowT", bound=BaseModel)


def lines(path: Path) -> Iterator[str]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: larger than {MAX_FILE_BYTES >> 30} GiB")
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_CHARACTERS + 1), ""), 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise InputError(f"{path}:{number}: longer than {MAX_LINE_CHARACTERS:,} characters")
                yield line
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def text_of(path: Path, most_bytes: int = MAX_LINE_CHARACTERS) -> str:
    if path.stat().st_size > most_bytes:
        raise InputError(f"{path}: larger than {most_bytes:,} bytes")
    return "".join(lines(path))


def program_in(path: Path) -> str:
    """A student's file. A stray byte in one of thousands must not stop an import."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(MAX_LINE_CHARACTERS)


def json_rows(path: Path, shape: type[RowT]) -> Iterator[tuple[int, RowT]]:
    for number, line in enumerate(lines(path), 1):
        if line.strip():
            try:
                yield number, shape.model_validate_json(line)
            except ValidationError as error:
                raise InputError(f"{path}:{number}: {explain(error)}") from None


def explain(error: ValidationError) -> str:
    """The first fault in plain words, without the value, which may be a student's work."""
    fault = error.errors()[0]
    field = ".".join(map(str, fault["loc"]))
    if fault["type"] == "missing":
        return f"missing field `{field}`"
    if not field and fault["type"] in ("json_invalid", "model_type"):
        return f"each line must be one JSON object ({fault['msg'].replace('line 1 ', '')})"
    cause = fault["msg"].removeprefix("Value error, ")
    return f"`{field}`: {cause}" if field else cause


def write_whole(path: Path, lines: Iterable[str]) -> None:
    with _replacing(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def write_new(files: Mapping[Path, bytes], overwrite: bool) -> None:
    """Write them all, or none if that would lose something."""
    for path, content in files.items():
        if path.is_dir() or any(parent.is_file() for parent in path.parents):
            raise InputError(f"{path}: cannot be written, because a file and a folder would share a name")
        if not overwrite and path.exists() and path.read_bytes() != content:
            raise InputError(f"{path}: exists, with other content; choose another place, or use --overwrite")
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with _replacing(path) as partial:
            partial.write_bytes(content)


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """A reader sees the old file or the new one, never a part."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
