"""Runs a Python program in a process that is already confined.

That is a fork of the worker, which saves starting an interpreter, unless the task names its own. So this file
also runs alone, on any Python from 3.8.
"""

from __future__ import annotations

import os
import random
import sys
from types import ModuleType

# The descriptor that a call's value is written to, and the exit status after a MemoryError.
VALUE, OUT_OF_MEMORY = 3, 113


def check_syntax(program: str, source: str) -> int:
    compile(program, source, "exec", dont_inherit=True)
    return 0


def run_program(program: str, source: str, call: str, seed: int) -> int:
    """With a call, the program is loaded as a module and the call's value is written out."""
    sys.stdin = os.fdopen(0, encoding="utf-8")
    sys.stdout = stdout = os.fdopen(1, "w", encoding="utf-8")
    sys.argv = [source]
    sys.path.insert(0, os.path.dirname(os.path.abspath(source)))  # noqa: PTH100, PTH120
    random.seed(seed)
    module = ModuleType("submission" if call else "__main__")
    sys.modules[module.__name__] = module
    try:
        exec(compile(program, source, "exec", dont_inherit=True), vars(module))
        if call:
            os.write(VALUE, repr(_plain(eval(call, vars(module)))).encode())
    except SystemExit as stop:
        return 1 if call or stop.code else 0
    except MemoryError:
        return OUT_OF_MEMORY
    finally:
        if not stdout.closed:
            stdout.flush()
    return 0


def _plain(value: object) -> object:
    """A Counter equals a dict, so it must print as one."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return (list if isinstance(value, list) else tuple)(map(_plain, value))
    return value
