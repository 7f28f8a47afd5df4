"""Writes a simulation's files."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from cohortsim.course.files import write_whole
from cohortsim.errors import CohortsimError, IncompleteRunError, InputError
from cohortsim.events.sqlite import SqliteLog
from cohortsim.report.html.page import REPORT
from cohortsim.report.html.simulation import simulation_page
from cohortsim.report.html.tally import Tally
from cohortsim.report.results import Result, write_results
from cohortsim.report.summary import Summary, summarise
from cohortsim.report.written import LOG, record_written
from cohortsim.runs.run import Run, Setbacks
from cohortsim.v1.events_pb2 import Judgement
from cohortsim.v1.output_events_pb2 import OutputsWritten

RESULTS, NEW_TASK_RESULTS, SUMMARY = "results.jsonl", "results-new-tasks.jsonl", "summary.json"
# Patterns for all that is drawn from a folder's log.
OUTPUT_FILES = (RESULTS, NEW_TASK_RESULTS, SUMMARY, REPORT, "experiment-*.json")


@dataclass(frozen=True)
class Simulation:
    folder: Path
    summary: Summary

    def results(self) -> Iterator[Result]:
        """The rows now in the folder's results.jsonl."""
        with (self.folder / RESULTS).open(encoding="utf-8") as file:
            yield from map(Result.model_validate_json, file)


@dataclass(frozen=True)
class Finished:
    """A run that has ended, here or on a server."""

    summary: Summary
    judgements: Callable[[], Iterable[Judgement]]
    setbacks: Setbacks
    # None where there is no log within reach, as on a server.
    run: Run | None = None

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(summarise(run), run.judgements, run.setbacks, run)

    def raise_if_incomplete(self, may_stop: bool = False) -> None:
        (failures, stopped), failed = self.setbacks, self.summary.unfinished
        if failures or (stopped and not may_stop):
            named = ", ".join(f"{student} on {task}" for student, task in failed[:3])
            raise IncompleteRunError(
                f"{'; '.join(failures) or stopped}\n{len(failed)} attempts were not simulated"
                f" ({named}{', ...' if len(failed) > 3 else ''}). Run the same command again to go on."
            )


def write_simulation(run: Finished, folder: Path) -> Simulation:
    # A run that got nowhere leaves the last results as they were.
    if run.summary.attempts or not run.setbacks.failures:
        _record(run, folder)
        write_simulation_files(run, folder)
    run.raise_if_incomplete(may_stop=True)
    return Simulation(folder, run.summary)


def write_simulation_files(run: Finished, folder: Path, student: str | None = None) -> None:
    """`student` is the one whose concept graph is drawn."""
    tally = Tally()
    write_results(folder / RESULTS, tally.counting(run.judgements()))
    write_whole(folder / SUMMARY, [run.summary.model_dump_json(indent=2)])
    (folder / NEW_TASK_RESULTS).unlink(missing_ok=True)  # An earlier evaluation's.
    simulation_page(run.summary, tally, run.run, student).write(folder)


def _record(finished: Finished, folder: Path) -> None:
    outputs, course = OutputsWritten(command="simulate"), finished.summary.course
    if finished.run:
        record_written(finished.run.facts.log, course, outputs, [finished.run])
    elif (folder / LOG).exists():  # Its runs are no longer the ones shown.
        with closing(SqliteLog(folder / LOG)) as log:
            record_written(log, course, outputs, [None])


@contextmanager
def output_folder(out: str | Path) -> Iterator[Path]:
    """Holds the folder, so that no other run can write to it."""
    folder = Path(out)
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / ".lock", blocking=False, thread_local=False))
        except Timeout:
            raise CohortsimError(
                f"{folder}: another run is using this folder; wait, or choose another"
            ) from None
        except OSError as error:
            raise InputError(f"{folder}: cannot be the output folder: {error.strerror}") from None
        yield folder
