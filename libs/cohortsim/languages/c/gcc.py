"""Building with the GNU compilers."""

from pathlib import Path

from cohortsim.languages.recipe import Recipe
from cohortsim.v1.course_pb2 import Task


def built_with(compiler: Path, task: Task, source: str, support: dict[str, str]) -> Recipe:
    prefix = compiler.parent.parent
    toolchain = [prefix / name for name in ("bin", "lib", "lib64", "libexec", "include")]
    return Recipe(
        source,
        # Flags go last, because the linker wants libraries after the code that uses them.
        build=(str(compiler), "-pipe", source, *support, "-o", "main", *(task.compile_flags or ["-lm"])),
        run=("./main",),
        readable=tuple(map(str, [*toolchain, *prefix.glob("*-linux-gnu")])),
        support=support,
    )
