"""The only place where students' or generated code runs."""
