"""A second grader that shares no code with the product: bubblewrap, fresh interpreters, random addresses.

python -m tests.independent COURSE RESULTS.jsonl
"""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PYTHON = str(Path(sys.base_prefix, "bin", "python3"))
CALL = """
import math
def value(file):
    scope = {{"__name__": "m"}}
    exec(open(file).read(), scope)
    return eval({call!r}, scope)
def same(a, b):
    if type(a) is type(b) and isinstance(a, (list, tuple)):
        return len(a) == len(b) and all(map(same, a, b))
    return a == b or (all(isinstance(x, (int, float)) for x in (a, b)) and math.isclose(a, b))
raise SystemExit(0 if same(value("main.py"), value("reference.py")) else 7)
"""


def confined(folder, command, stdin="", seconds=1):
    shared = [
        part
        for path in ("/usr", "/lib", "/lib64", "/bin", sys.base_prefix)
        for part in ("--ro-bind-try", path, path)
    ]
    walls = [
        "bwrap",
        "--unshare-all",
        "--die-with-parent",
        *shared,
        "--bind",
        folder,
        "/tmp",
        "--chdir",
        "/tmp",
    ]
    limits = ["prlimit", f"--cpu={seconds}", f"--as={512 << 20}", f"--fsize={4 << 20}"]
    with tempfile.TemporaryFile() as output:
        done = subprocess.run(
            [*walls, *limits, *command],
            input=stdin.encode(),
            stdout=output,
            stderr=subprocess.DEVNULL,
            env={"PATH": "/usr/bin:/bin"},
            timeout=120,
        )
        output.seek(0)
        return done.returncode, output.read().decode(errors="replace")


def outcome(task, code):
    """correct, compile_error or failing."""
    is_c = task["language"] == "c"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.c" if is_c else "main.py").write_text(code)
        Path(folder, "reference.py").write_text(task.get("reference_solution", ""))
        check = [PYTHON, "-S", "-c", "compile(open('main.py').read(), 'main.py', 'exec')"]
        if confined(folder, ["gcc", "main.c", *task.get("compile_flags", [])] if is_c else check, seconds=20)[
            0
        ]:
            return "compile_error"
        for test in task["tests"]:
            if "call" in test:
                passed = confined(folder, [PYTHON, "-S", "-c", CALL.format(call=test["call"])])[0] == 0
            else:
                run = ["./a.out"] if is_c else [PYTHON, "-S", "main.py"]
                passed = confined(folder, run, test["input"]) == (0, test["expected_output"])
            if not passed:
                return "failing"
    return "correct"


def disagreements(course, rows):
    """The verified rows whose outcome is not the one that they claim."""
    tasks = {
        task["task_id"]: task
        for task in map(json.loads, Path(course, "tasks.jsonl").read_text().splitlines())
    }
    verified = [row for row in rows if row["verified"]]
    with ThreadPoolExecutor(2) as threads:
        outcomes = list(threads.map(lambda row: outcome(tasks[row["task_id"]], row["code"]), verified))
    claims = [
        row["verdict"] if row["verdict"] in ("correct", "compile_error") else "failing" for row in verified
    ]
    return [row for row, claim, found in zip(verified, claims, outcomes, strict=True) if claim != found]


if __name__ == "__main__":
    results = [json.loads(line) for line in Path(sys.argv[2]).read_text().splitlines()]
    wrong = disagreements(sys.argv[1], results)
    for result in wrong:
        print(result["student_id"], result["task_id"], result["verdict"])
    print(f"{len(wrong)} of {sum(result['verified'] for result in results)} verified rows disagree")
