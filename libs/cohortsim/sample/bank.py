"""The example question bank."""

from pathlib import Path

from cohortsim.errors import InputError

SAMPLE_BANK = Path(__file__).parent / "biology"


def copy_sample_bank(folder: Path) -> list[str]:
    files = {folder / file.name: file.read_bytes() for file in sorted(SAMPLE_BANK.iterdir())}
    if changed := [path for path, content in files.items() if path.exists() and path.read_bytes() != content]:
        raise InputError(f"{changed[0]}: another file of that name is there; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        path.write_bytes(content)
    return [path.name for path in files]
