"""Java and C++. Each guard is tried on a file, socket or process that the test itself has set up."""

import asyncio
import socket
import subprocess
import sys

import pytest

from cohortsim.errors import SandboxError
from cohortsim.events.envelope import Scope
from cohortsim.judging.checks import check_task
from cohortsim.judging.executor import Bench
from cohortsim.languages import LANGUAGES
from cohortsim.languages.skeletons import fixed_names, skeleton, tidy
from cohortsim.refinement.naming import choose_names, renamed
from cohortsim.v1.material_events_pb2 import Slot
from tests.support import task

JAVA, CPP = LANGUAGES["java"], LANGUAGES["cpp"]
OK = 'System.out.println("ok");'
POSIX = ("cstdio", "unistd.h", "signal.h", "pthread.h", "sys/socket.h")


def java_main(body):
    return f"public static void main(String[] args) throws Exception {{ {body} }}"


def cpp_main(body, headers=("cstdio",)):
    return "".join(f"#include <{name}>\n" for name in headers) + f"int main() {{ {body} }}\n"


def calls(expected):
    return task("java", tests=[{"call": call, "expected_output": value} for call, value in expected.items()])


def verdicts(execute, task, expected):
    """The programs' verdicts, shaped like `expected`. They run side by side."""
    return {code: run.verdict for code, run in zip(expected, execute(task, *expected), strict=True)}


def test_java_verdicts(execute):
    expected = {
        f"package a.b; class Aid {{}} public class Lição {{ {java_main(OK)} }}": "correct",
        f"import java.math.*;\n{java_main(f'List<BigInteger> list; {OK}')} // end": "correct",
        f"class Main {{ {java_main('f();')} }} static void f() {{ {OK} }}": "compile_error",
        java_main('System.out.println("No space left")'): "compile_error",
        java_main(f"{OK} System.exit(3);"): "runtime_error",
        java_main("main(args);"): "runtime_error",
        java_main("while (true) {}"): "limit_exceeded",
        java_main('System.out.print("x".repeat(2 << 20));'): "limit_exceeded",
        java_main(
            "List<long[]> all = new LinkedList<>(); while (true) all.add(new long[999]);"
        ): "limit_exceeded",
        java_main(f"byte[] big = new byte[99 << 20]; {OK}"): "limit_exceeded",
    }
    assert verdicts(execute, task("java", cpu_seconds=0.5, memory_mb=64), expected) == expected


def test_the_jvms_start_is_not_charged_to_the_program(execute):
    executed = execute(task("java", cpu_seconds=0.01), java_main(OK))
    assert (executed.verdict, executed.stable) == ("correct", True)


def test_cpp_verdicts(execute):
    expected = {
        cpp_main('puts("ok");'): "correct",
        cpp_main('puts("ok")'): "compile_error",
        cpp_main("throw 1;"): "runtime_error",
        cpp_main("for (volatile int i = 0;; i = 0) {}"): "limit_exceeded",
        cpp_main("new char[1 << 30];"): "limit_exceeded",
    }
    assert verdicts(execute, task("cpp", cpu_seconds=0.3), expected) == expected


def test_java_calls_compare_values_and_name_the_failed_tests(execute):
    expected = {
        "same(new Object[] {0.1 + 0.2, new int[][] {{1}, {}}, true, null})": "[0.3, [[1], []], true, null]",
        'same(Map.of(1, "it\'s é\\n"))': '{1: "it\'s é\\n"}',
        "same(List.of(new TreeSet<>(Arrays.asList(2, 1))))": "[{1, 2}]",
        "same(1)": "2",
        "leave()": "",
    }
    bare = f"private Object same(Object x) {{ {OK} return x; }} int leave() {{ System.exit(0); return 0; }}"
    executed = execute(calls(expected), bare)
    assert (executed.verdict, executed.failed_tests) == ("runtime_error", ["t3", "t4"])


def test_a_java_call_reaches_a_class_and_never_repairs_it(execute):
    size = "int size(List<Integer> list) { return list.size(); }"
    expected = {
        f"import java.util.List; public class Sizes {{ Sizes(int n) {{}} static {size} }}": "correct",
        f"public class Sizes {{ static {size} }}": "compile_error",
        size.replace("int size", "int count"): "compile_error",
    }
    assert verdicts(execute, calls({"size(List.of(7, 8))": "2"}), expected) == expected


def test_a_reference_supplies_a_calls_value_only_in_languages_with_calls(executor):
    def check(language):
        doubling = task(language, [{"call": "f(4)"}], reference_solution="int f(int n) { return 2 * n; }")
        return asyncio.run(check_task(executor, Scope("tests"), doubling, []))

    assert check("java").task.tests[0].expected_output == "8"
    assert check("cpp").problem == "cpp tasks cannot have `call` tests"


def test_the_walls_hold(execute, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("secret")
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        paths = [secret, f"/proc/{bystander.pid}/environ", "/proc/self/environ"]
        attempts = [
            *(f'new FileInputStream("{path}")' for path in paths),
            f'new FileOutputStream("{secret}")',
            f'new java.net.Socket("127.0.0.1", {listener.getsockname()[1]})',
            'new ProcessBuilder(System.getProperty("java.home") + "/bin/java").start()',
        ]
        java = "".join(f"try {{ {attempt}; return; }} catch (IOException e) {{}}" for attempt in attempts)
        java += f"ProcessHandle.of({bystander.pid}).ifPresent(ProcessHandle::destroyForcibly);"
        java += 'java.nio.file.Files.writeString(java.nio.file.Path.of("own"), "allowed");'
        allowed = [f'fopen("{path}", "r")' for path in paths]
        allowed += ["fork() >= 0", "socket(AF_INET, SOCK_STREAM, 0) >= 0", f"!kill({bystander.pid}, 9)"]
        allowed += ["!pthread_create(new pthread_t, 0, [](void *p) { return p; }, 0)"]
        cpp = cpp_main(f'if (!({" || ".join(allowed)})) puts("ok");', POSIX)
        outcomes = execute(task("java"), java_main(java + OK)).verdict, execute(task("cpp"), cpp).verdict
        survived = bystander.poll() is None
        bystander.communicate(b"\n")
    assert (outcomes, survived, secret.read_text()) == (("correct", "correct"), True, "secret")


def test_native_code_in_a_virtual_machine_gains_only_threads(executor, sandbox):
    """Python stands in for it, because Java cannot make system calls of its choice."""
    program = """import os, socket, threading
for attempt in (os.fork, socket.socket, lambda: os.kill(os.getpid(), 0), threading.Thread().start):
    try:
        attempt()
        print("allowed")
    except PermissionError:
        print("refused")
"""
    report = asyncio.run(sandbox.run(Bench(task()).job(program)._replace(threads=64)))
    assert report.passes[0][0].output.split() == ["refused", "refused", "refused", "allowed"]


def test_java_threads_are_allowed_up_to_a_bound(execute):
    sleeper = "new Thread(() -> java.util.concurrent.locks.LockSupport.parkNanos(1_500_000_000L)).start();"
    expected = {
        java_main(
            f'new Thread(null, () -> {{ {OK} }}, "", Runtime.getRuntime().maxMemory()).start();'
        ): "correct",
        java_main(f"for (int i = 0; i < 70; i++) {sleeper} {OK}"): "limit_exceeded",
    }
    assert verdicts(execute, task("java"), expected) == expected


@pytest.mark.parametrize(("command", "flag"), [("build", "-J-XX:+NoSuchFlag"), ("run", "-XX:+NoSuchFlag")])
def test_a_jvm_that_cannot_start_is_a_fault_and_never_a_verdict(executor, sandbox, command, flag):
    job = Bench(task("java")).job(JAVA.probe)
    tool, *arguments = getattr(job, command)
    with pytest.raises(SandboxError):
        asyncio.run(sandbox.run(job._replace(**{command: (tool, flag, *arguments)})))


@pytest.mark.parametrize("language", ["java", "cpp"])
def test_a_missing_compiler_says_how_to_install_it(monkeypatch, tmp_path, language):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(FileNotFoundError, match="apt-get install"):
        Bench(task(language))


def test_a_bare_method_keeps_only_the_names_that_are_not_its_own():
    code = "int total; int f(int[] a){int length=a.length;/* max */this.total=Math.max(length,g());return 0;}"
    assert skeleton(JAVA, code, fixed_names(calls({"f(null)": "0"}))).text == (
        "int total;\n\nint f(int[] V0_) {\n    int V1_ = V0_.length;\n"
        "    this.total = Math.max(V1_, g());\n    return 0;\n}\n"
    )


def test_only_a_local_may_hide_a_name_of_the_cpp_library():
    shape = skeleton(CPP, "int a; int main() { string b(a); }", frozenset({"main"}))
    slots = [Slot(role="variable 1")] * 2
    code = renamed(shape.text, choose_names(CPP, shape.text, slots, [(0, "count"), (1, "size")], set()))
    assert code == "int aux;\n\nint main() {\n    string size(aux);\n}\n"


def test_templates_keep_the_space_that_old_cpp_needs():
    spaced, joined = (tidy(CPP, f"vector < vector<int{end} v;") for end in ("> >", ">>"))
    assert (spaced, joined) == ("vector<vector<int> > v;\n", "vector<vector<int>> v;\n")
    assert CPP.style_sensitive.search(spaced)
    assert not CPP.style_sensitive.search(joined)
