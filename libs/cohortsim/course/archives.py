"""Zip archives and folders, held to limits and to their own bounds."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile, ZipFile

from cohortsim.errors import InputError

MAX_FILES, MAX_DEPTH, MAX_BYTES = 1_000_000, 32, 4 << 30
# Logs shrink to about a twentieth. Only what is large when unpacked is held to this.
MAX_COMPRESSION, LARGE_BYTES = 200, 50 << 20


@contextmanager
def archive(path: Path) -> Iterator[ZipFile]:
    """Checked from its index alone, before anything is unpacked."""
    try:
        with ZipFile(path) as zipped:
            if fault := _fault(zipped, path.stat().st_size):
                raise InputError(f"{path}: {fault}")
            yield zipped
    except (BadZipFile, zlib.error, EOFError, NotImplementedError):
        raise InputError(f"{path}: damaged, or not really a {path.suffix} file") from None


def _fault(zipped: ZipFile, packed: int) -> str:
    members = zipped.infolist()
    unpacked = sum(member.file_size for member in members)
    if len(members) > MAX_FILES:
        return f"holds more than {MAX_FILES:,} files"
    if unpacked > MAX_BYTES:
        return f"unpacks to more than {MAX_BYTES >> 30} GiB"
    if unpacked > max(LARGE_BYTES, MAX_COMPRESSION * packed):
        return f"unpacks to more than {MAX_COMPRESSION} times its size"
    for member in members:
        if escapes(member.filename):
            return f"{member.filename[:100]!r} would be unpacked outside the archive's folder"
        if member.filename.count("/") > MAX_DEPTH:
            return f"has folders nested more than {MAX_DEPTH} deep"
        if member.flag_bits & 1:
            return "needs a password; unpack it first"
    return ""


def escapes(name: str) -> bool:
    """Whether a name leads out of its folder on any system."""
    path = PureWindowsPath(name)
    return bool(path.anchor) or ".." in path.parts


def files_under(folder: Path) -> list[Path]:
    """Sorted, and without what systems and tools leave behind."""
    found: list[Path] = []
    bounds = folder.resolve()
    for parent, folders, names in os.walk(folder):
        if len(Path(parent).parts) - len(folder.parts) > MAX_DEPTH:
            raise InputError(f"{folder}: has folders nested more than {MAX_DEPTH} deep")
        folders[:] = filter(is_content, folders)
        for path in (Path(parent, name) for name in (*folders, *filter(is_content, names))):
            if path.is_symlink() and not path.resolve().is_relative_to(bounds):
                raise InputError(f"{path}: a link that leads outside {folder}; put a copy in its place")
            if path.is_file():
                found.append(path)
        if len(found) > MAX_FILES:
            raise InputError(f"{folder}: holds more than {MAX_FILES:,} files")
    return sorted(found)


def is_content(name: str) -> bool:
    return not name.startswith((".", "~$")) and name not in ("__MACOSX", "__pycache__", "Thumbs.db")
