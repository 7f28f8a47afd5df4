"""The `curriculum` commands."""

from typing import Annotated

import typer

Ability = Annotated[
    float,
    typer.Option(metavar="SD", help="Shift the learners' ability: -1 is a weaker cohort, 1 a stronger."),
]
WeakOn = Annotated[
    list[str] | None, typer.Option(metavar="CONCEPT", help="Make them weak on this. Repeatable.")
]
