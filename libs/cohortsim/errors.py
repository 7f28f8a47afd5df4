"""Errors that users can act on. Their messages never quote students' work."""


class CohortsimError(Exception):
    """Shown as one message, without a traceback."""


class InputError(CohortsimError):
    """A file or an option is wrong."""


class SandboxError(CohortsimError):
    """The sandbox itself failed, so nothing is known about the program."""


class IncompleteRunError(CohortsimError):
    """Some attempts could not be simulated."""


class ModelError(CohortsimError):
    """One request kept failing, while the endpoint answered others."""


class HaltError(CohortsimError):
    """No further model call can be made, so trying again now is pointless."""


class BudgetSpentError(HaltError):
    """The next call could go over the token budget."""


class RunCancelledError(HaltError):
    """Nobody wants this work any more."""


class NotFoundError(InputError):
    """A course, student, task or run is unknown."""


class ConflictError(InputError):
    """A request id was used before, for something else."""


class UnavailableError(CohortsimError):
    """The broker or the server cannot be reached, so trying again later may help."""
