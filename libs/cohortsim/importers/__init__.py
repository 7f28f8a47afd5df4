"""Turns other people's formats into a course. Each format is one module, listed in `formats.FORMATS`."""
