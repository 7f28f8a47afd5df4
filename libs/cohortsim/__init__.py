"""Simulates a programming class from its submission history: who fails, why, and with what code."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cohortsim.course.reader import read_course as read_course
    from cohortsim.course.verdicts import Verdict as Verdict
    from cohortsim.embedded.classroom import Classroom as Classroom
    from cohortsim.embedded.classroom import simulate as simulate
    from cohortsim.embedded.dry_run import dry_run as dry_run
    from cohortsim.embedded.evaluate import Evaluation as Evaluation
    from cohortsim.embedded.evaluate import evaluate as evaluate
    from cohortsim.embedded.experiment import Experiment as Experiment
    from cohortsim.embedded.experiment import experiment as experiment
    from cohortsim.embedded.forget import forget as forget
    from cohortsim.errors import CohortsimError as CohortsimError
    from cohortsim.errors import IncompleteRunError as IncompleteRunError
    from cohortsim.errors import InputError as InputError
    from cohortsim.importers.convert import Imported as Imported
    from cohortsim.importers.convert import import_course as import_course
    from cohortsim.remote.client import Client as Client
    from cohortsim.report.outputs import Simulation as Simulation
    from cohortsim.report.results import Result as Result
    from cohortsim.report.summary import Summary as Summary
    from cohortsim.sample.tour import SAMPLE_COURSE as SAMPLE_COURSE
    from cohortsim.sample.tour import demo as demo
    from cohortsim.settings import Settings as Settings

# Imported on first use, so that `--help` and the sandbox's workers start at once.
_EXPORTS = {
    "course.reader": ("read_course",),
    "course.verdicts": ("Verdict",),
    "embedded.classroom": ("Classroom", "simulate"),
    "embedded.dry_run": ("dry_run",),
    "embedded.evaluate": ("Evaluation", "evaluate"),
    "embedded.experiment": ("Experiment", "experiment"),
    "embedded.forget": ("forget",),
    "errors": ("CohortsimError", "IncompleteRunError", "InputError"),
    "importers.convert": ("Imported", "import_course"),
    "remote.client": ("Client",),
    "report.outputs": ("Simulation",),
    "report.results": ("Result",),
    "report.summary": ("Summary",),
    "sample.tour": ("SAMPLE_COURSE", "demo"),
    "settings": ("Settings",),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'cohortsim' has no attribute {name!r}")
        return getattr(import_module(f"cohortsim.{_HOMES[name]}"), name)
