"""How the JDK builds and runs a program."""

from functools import partial
from pathlib import Path

from cohortsim.languages.java.sources import arrange
from cohortsim.languages.recipe import Machine, Recipe, find_tool
from cohortsim.v1.course_pb2 import Task

LAUNCHER = "CohortsimLauncher"
SMALLEST_HEAP_MB = 16
# Debian links these to /etc.
SETTINGS = ("lib/jvm.cfg", "conf/logging.properties", "conf/security/java.security")
JVM_FLAGS = (
    # Start quickly, with few threads.
    *("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xshare:auto", "-XX:-UsePerfData", "-Xms16m", "-Xss8m"),
    # Reserve little address space.
    *("-XX:ReservedCodeCacheSize=32m", "-XX:CompressedClassSpaceSize=32m"),
    # Behave alike on every machine.
    *("-XX:-UseContainerSupport", "-XX:ActiveProcessorCount=1", "-Djava.io.tmpdir=.", "-Duser.timezone=UTC"),
    *("-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US"),
    # Keep the JVM's own words, and the program's names, out of the output.
    *("-Xlog:disable", "-XX:+DisplayVMOutputToStderr", "-XX:-ShowCodeDetailsInExceptionMessages"),
)
# Concatenating without invokedynamic starts faster.
JAVAC_FLAGS = ("-proc:none", "-encoding", "UTF-8", "-XDstringConcat=inline", "-cp", ".", "-d", ".")


def recipe(task: Task) -> Recipe:
    javac = find_tool("javac", "default-jdk-headless")
    home = javac.parent.parent
    if not (home / "lib" / "modules").exists():
        raise FileNotFoundError(f"{javac} is not in a JDK; put the bin folder of JDK 17 or later on PATH")
    heap = max(task.memory_mb, SMALLEST_HEAP_MB)
    compiler = (str(javac), *(f"-J{flag}" for flag in (*JVM_FLAGS, "-Xmx512m")))
    launcher = Path(__file__).with_name(f"{LAUNCHER}.java")
    return Recipe(
        source="",
        build=(*compiler, *JAVAC_FLAGS, *task.compile_flags, launcher.name, "@sources"),
        run=(str(home / "bin" / "java"), *JVM_FLAGS, f"-Xmx{heap}m", "-cp", ".", LAUNCHER),
        readable=(str(home), *(str((home / name).resolve()) for name in SETTINGS)),
        support={launcher.name: launcher.read_text(encoding="utf-8")},
        arrange=partial(arrange, calls=[test.call for test in task.tests]),
        machine=Machine(
            threads=64,
            # Programs that recurse deeply often ask for a stack as large as the heap.
            spare_mb=heap + 640,
            startup_seconds=0.5,
            greeting="started\n",
            # Bad flags count too, so that the task is blamed when its reference fails, as with gcc.
            rejection=r"(?m)^(\d+ errors?$|Usage: javac)",
        ),
    )
