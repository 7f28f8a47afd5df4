"""Time and memory of `simulate --outcomes-only`, at one size and at ten times that.

python -m loadtests.scaling COURSE learners|students|tasks [SIZE [repeated]]

Every copy of a program differs, so that no cache helps, unless `repeated` is given.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import command, read_rows


def copied(course, folder, repeated, students=1, tasks=1):
    rows, originals = read_rows(course / "submissions.jsonl"), read_rows(course / "tasks.jsonl")
    remarks = {task["task_id"]: "# {}" if task["language"] == "python" else "/* {} */" for task in originals}
    folder.mkdir()
    with (folder / "tasks.jsonl").open("w") as file:
        for copy in range(tasks):
            for task in originals:
                own = {"task_id": f"{task['task_id']}.{copy}", "statement": f"{copy}. {task['statement']}"}
                print(json.dumps(task | own), file=file)
    with (folder / "submissions.jsonl").open("w") as file:
        for copy in range(students * tasks):
            for row in rows:
                own = {
                    "student_id": f"{row['student_id']}.{copy // tasks}",
                    "task_id": f"{row['task_id']}.{copy % tasks}",
                    "order": row["order"] + copy * len(rows),
                    "code": f"{row['code']}\n{remarks[row['task_id']].format(0 if repeated else copy)}\n",
                }
                print(json.dumps(row | own), file=file)
    return folder


def measure(course, growing, size, repeated):
    with TemporaryDirectory() as scratch:
        options = ["--learners", size] if growing == "learners" else []
        folder = course if options else copied(course, Path(scratch, "course"), repeated, **{growing: size})
        out, start = Path(scratch, "out"), time.perf_counter()
        arguments = command("simulate", folder, "--out", out, "--outcomes-only", *options)
        _, status, usage = os.wait4(subprocess.Popen(arguments, stdout=subprocess.DEVNULL).pid, 0)
        assert status == 0
        cpu, attempts = (
            usage.ru_utime + usage.ru_stime,
            json.loads((out / "summary.json").read_text())["attempts"],
        )
        with (folder / "submissions.jsonl").open() as file:
            print(
                f"{growing} x {size:,}: {sum(1 for _ in file):,} submissions, {attempts:,} attempts,"
                f" {time.perf_counter() - start:.0f} s, {cpu:.0f} s of CPU, {usage.ru_maxrss / 1024:,.0f} MB,"
                f" a log of {(out / 'log.sqlite').stat().st_size / 2**20:,.0f} MB",
                flush=True,
            )
    return cpu


if __name__ == "__main__":
    source, what, *given = sys.argv[1:]
    first = int(given[0]) if given else {"learners": 10_000, "students": 10, "tasks": 1}[what]
    small, large = (measure(Path(source), what, size, "repeated" in given) for size in (first, 10 * first))
    print(f"ten times the {what}: {large / small:.1f}x the CPU time")
