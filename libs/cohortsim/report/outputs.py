"""Writes a simulation's files."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cohortsim.course.files import write_whole
from cohortsim.events.runs import Run
from cohortsim.report.results import Result, write_results
from cohortsim.report.summary import Summary, summarise


@dataclass(frozen=True)
class Simulation:
    folder: Path
    summary: Summary

    def results(self) -> Iterator[Result]:
        """The rows now in the folder's results.jsonl."""
        with (self.folder / "results.jsonl").open(encoding="utf-8") as file:
            yield from map(Result.model_validate_json, file)


def write_simulation(run: Run, folder: Path) -> Simulation:
    summary = summarise(run)
    # A run that got nowhere leaves the last results as they were.
    if summary.attempts or not run.setbacks.failures:
        write_results(folder / "results.jsonl", run.judgements())
        write_whole(folder / "summary.json", [summary.model_dump_json(indent=2)])
    run.raise_if_incomplete(may_stop=True)
    return Simulation(folder, summary)
