"""Simulates a programming class from its submission history: who fails, why, and with what code."""

import lazy_loader

# The names in __init__.pyi are imported on first use, so that `--help` and sandbox workers start at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
