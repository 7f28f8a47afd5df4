"""What C, C++ and Java share. It is not a language itself."""

from pathlib import Path

BRACES = Path(__file__).parent
