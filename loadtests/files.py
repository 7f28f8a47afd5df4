"""Times a report at 10,000 learners, and imports of a small and a large log."""

import csv
import json
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import cohortsim
from cohortsim.report.html.simulation import simulation_page
from cohortsim.report.html.tally import Tally
from cohortsim.report.written import written


def timed(label: str, work: Callable[[], object]) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    print(
        f"{label}: {time.perf_counter() - wall:.2f} s, {time.process_time() - cpu:.2f} s of CPU", flush=True
    )


def report(out: Path, learners: int, tasks: list[str] | None, outcomes_only: bool) -> None:
    done = cohortsim.simulate(
        cohortsim.SAMPLE_COURSE, out, learners=learners, tasks=tasks, outcomes_only=outcomes_only
    )
    with written(out) as last:
        [run], tally = last.runs, Tally()
        timed(
            f"count {done.summary.attempts:,} rows", lambda: sum(1 for _ in tally.counting(run.judgements()))
        )
        timed("draw the report", lambda: simulation_page(done.summary, tally, run, None).write(out))
    print(f"report.html: {(out / 'report.html').stat().st_size / 1e6:.2f} MB at {learners:,} learners")
    row = next(done.results())
    timed("explain", lambda: cohortsim.explain(out, row.student_id, row.task_id))
    timed("replay", lambda: cohortsim.replay(out))
    timed("export ProgSnap2", lambda: cohortsim.export(out, out / "set.zip"))
    timed("import it", lambda: cohortsim.import_course(out / "set.zip", out / "back"))


def table(folder: Path, copies: int) -> None:
    rows = [*map(json.loads, (cohortsim.SAMPLE_COURSE / "submissions.jsonl").read_text().splitlines())]
    with (folder / "table.csv").open("w", newline="") as file:
        writer = csv.DictWriter(
            file, ["student_id", "task_id", "order", "verdict", "code"], extrasaction="ignore"
        )
        writer.writeheader()
        writer.writerows(
            row | {"student_id": f"{row['student_id']}-{n}"} for n in range(copies) for row in rows
        )
    timed(
        f"import a table of {copies * len(rows):,} submissions",
        lambda: cohortsim.import_course(folder / "table.csv", folder / "course", overwrite=True),
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        timed("load matplotlib", lambda: __import__("matplotlib.figure"))
        report(Path(scratch, "large"), 10_000, None, outcomes_only=True)
        report(Path(scratch, "code"), 10_000, ["merge-bookings"], outcomes_only=False)
        for copies in (1, 220):
            table(Path(scratch), copies)
