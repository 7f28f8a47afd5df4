"""What `import`, `export` and `replay` print."""

from typing import TYPE_CHECKING

from cohortsim.cli.terminal import printable, stdout

if TYPE_CHECKING:
    from cohortsim.importers.convert import Imported


def say(text: str, style: str = "") -> None:
    stdout.print(printable(text), style=style, soft_wrap=True)


def imported(done: "Imported") -> None:
    read = ", ".join(
        f"{count:,} {name.removesuffix('s' * (count == 1))}" for name, count in done.read.items()
    )
    say(f"Read {read} as {done.format}, into {done.folder}")
    say("Skipped:" if done.skipped else "Nothing was skipped.", "bold")
    for reason, count in done.skipped.items():
        say(f"{count:>8,}  {reason} (first at {done.first_skipped[reason]})")
    if done.notes:
        say("Worth knowing:", "bold")
    for note, count in done.notes.items():
        say(f"{count:>8,}  {note}")
