"""Cognitive Agent Compilation: an agent that knows only what a teacher has written down for it."""
