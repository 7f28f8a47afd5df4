"""Traces and logs. Neither ever holds a student's work or id."""
