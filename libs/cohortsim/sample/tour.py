"""Simulates the sample course, and picks one failure to show."""

from pathlib import Path
from typing import NamedTuple

from cohortsim.course.verdicts import Verdict
from cohortsim.embedded.classroom import Classroom
from cohortsim.events.consumer import Progress, no_progress
from cohortsim.report.outputs import Simulation
from cohortsim.report.results import Result
from cohortsim.settings import Settings
from cohortsim.v1.events_pb2 import PrototypeBuilt

SAMPLE_COURSE = Path(__file__).parent / "python-basics"


class Demo(NamedTuple):
    simulation: Simulation
    prototype: PrototypeBuilt
    failure: Result


def demo(out: str | Path = "cohortsim-demo", *, progress: Progress = no_progress) -> Demo:
    """The failure shown is the wrong answer on the concepts that its student has most often got wrong."""
    with Classroom(SAMPLE_COURSE, out, settings=Settings.of(preset="fast"), progress=progress) as classroom:
        simulation = classroom.simulate()

        def evidence(row: Result) -> int:
            return sum(
                s.bad for s in classroom.prototype(row.student_id).mastery if s.concept == row.concepts[0]
            )

        failure = max(
            (row for row in simulation.results() if row.verdict == Verdict.WRONG_ANSWER), key=evidence
        )
        return Demo(simulation, classroom.prototype(failure.student_id), failure)
