"""The embedded runtime: every stage in one process, on a SQLite log in the output folder."""
