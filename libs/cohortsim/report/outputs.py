"""Writes a simulation's files."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from cohortsim.course.files import write_whole
from cohortsim.errors import CohortsimError, IncompleteRunError, InputError
from cohortsim.report.results import Result, write_results
from cohortsim.report.summary import Summary, summarise
from cohortsim.runs.run import Run, Setbacks
from cohortsim.v1.events_pb2 import Judgement


@dataclass(frozen=True)
class Simulation:
    folder: Path
    summary: Summary

    def results(self) -> Iterator[Result]:
        """The rows now in the folder's results.jsonl."""
        with (self.folder / "results.jsonl").open(encoding="utf-8") as file:
            yield from map(Result.model_validate_json, file)


@dataclass(frozen=True)
class Finished:
    """A run that has ended, here or on a server."""

    summary: Summary
    judgements: Callable[[], Iterable[Judgement]]
    setbacks: Setbacks

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(summarise(run), run.judgements, run.setbacks)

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
        write_results(folder / "results.jsonl", run.judgements())
        write_whole(folder / "summary.json", [run.summary.model_dump_json(indent=2)])
    run.raise_if_incomplete(may_stop=True)
    return Simulation(folder, run.summary)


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
