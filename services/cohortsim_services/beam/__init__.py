"""Runs the refinement stage's search on Ray."""
