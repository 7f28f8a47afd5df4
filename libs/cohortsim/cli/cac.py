"""The `cac` commands."""

import typer

app = typer.Typer(
    help="Compile knowledge bases for agents that know only what they are taught.", no_args_is_help=True
)
