"""Errors that users can act on. Their messages never quote students' work."""


class CohortsimError(Exception):
    """Shown as one message, without a traceback."""


class InputError(CohortsimError):
    """A file or an option is wrong."""


class SandboxError(CohortsimError):
    """The sandbox itself failed, so nothing is known about the program."""


class IncompleteRunError(CohortsimError):
    """Some attempts could not be simulated."""
