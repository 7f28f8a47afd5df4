"""The functions behind the `cac` commands."""
