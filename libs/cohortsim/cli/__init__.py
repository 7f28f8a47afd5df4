"""The `cohortsim` command. Each subcommand calls one exported function and prints what it returns."""
