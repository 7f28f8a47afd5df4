"""Runs programs against their tests, and says what happened."""
