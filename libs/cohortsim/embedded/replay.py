"""Rebuilds a folder's outputs from its log, with no model and no sandbox."""

from pathlib import Path
from typing import TYPE_CHECKING

from cohortsim.events.envelope import Scope
from cohortsim.report.outputs import Finished, Simulation, output_folder, write_simulation_files
from cohortsim.report.written import written

if TYPE_CHECKING:
    from cohortsim.embedded.evaluation_files import Evaluation


def replay(
    folder: str | Path, out: str | Path | None = None, *, student: str | None = None
) -> "Simulation | Evaluation":
    """Write the files of the last `simulate` or `evaluate` in `folder` again, there or in `out`.

    `student` is the one whose concept graph the report draws.
    """
    with written(Path(folder)) as last, output_folder(out or folder) as target:
        runs, outputs = [*map(Finished.of, last.runs)], last.outputs
        if outputs.command == "simulate":
            write_simulation_files(runs[0], target, student)
            return Simulation(target, runs[0].summary)
        # Scoring is slow to import.
        from cohortsim.embedded.evaluation_files import Judged, write_evaluation
        from cohortsim.evaluation.protocol import splits

        course = last.facts.course(Scope(last.course, outputs.whole_history))
        known, new = splits(course, outputs.students if outputs.HasField("students") else None)
        judged = Judged.model_validate_json(outputs.judged)
        return write_evaluation(target, course, known, new, runs, judged, student)
