"""Measures a simulator on held-out students."""
