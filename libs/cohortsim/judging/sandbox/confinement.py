"""The walls: Landlock for files, a seccomp allow-list for everything else, and resource limits.

None needs root or namespaces, so they also hold in an unprivileged container.
"""

import ctypes
import errno
import math
import os
import resource
import signal
import socket
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pyseccomp as seccomp
from landlock import FSAccess, Ruleset

SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom")

# Nothing here reaches a socket or another process, or changes a file's owner, mode or times.
HARMLESS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 poll ppoll select pselect6
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync fdatasync umask
    brk mmap munmap mremap mprotect madvise futex rseq arch_prctl set_tid_address set_robust_list
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall sched_yield sched_getaffinity
    getpid gettid getppid getuid geteuid getgid getegid getrlimit getrusage times uname sysinfo getrandom
    time gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep execve exit exit_group
"""
HARMLESS_FCNTL = (0, 1, 2, 3, 1030)  # Duplicating and reading flags; F_SETOWN could signal a stranger.
HARMLESS_IOCTL = (0x5401, 0x5450, 0x5451)  # TCGETS, FIONCLEX, FIOCLEX
NAMESPACE_FLAGS, CLONE_THREAD = 0x7E020000, 0x10000
ADDR_NO_RANDOMIZE, ADDR_COMPAT_LAYOUT = 0x0040000, 0x0200000
PR_SET_PDEATHSIG, PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 1, 22, 2

libc = ctypes.CDLL(None)


class FilterProgram(ctypes.Structure):
    _fields_ = (("instructions", ctypes.c_ushort), ("code", ctypes.c_char_p))


class Limits(NamedTuple):
    cpu_seconds: float
    memory_mb: int
    file_bytes: int
    # Counted by the supervisor, because RLIMIT_NPROC counts all of a user's threads, and none of root's.
    threads: int = 1
    # A compiler's driver sleeps while its parts work.
    may_sleep: bool = False


def system_calls(may_fork: bool = False, may_thread: bool = False) -> bytes:
    """Compilers may start their own parts, and a virtual machine its threads. Nothing else may do either."""
    allowed = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in HARMLESS.split():
        allowed.add_rule(seccomp.ALLOW, name)
    for name, values in (("fcntl", HARMLESS_FCNTL), ("ioctl", HARMLESS_IOCTL)):
        for value in values:
            allowed.add_rule(seccomp.ALLOW, name, seccomp.Arg(1, seccomp.EQ, value))
    allowed.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))
    # Before Linux 6.2, Landlock lets a file that is opened only for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        for mask, value in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
            allowed.add_rule(seccomp.ALLOW, name, seccomp.Arg(flags, seccomp.MASKED_EQ, mask, value))
    allowed.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # So that libc falls back to clone.
    if may_fork:
        allowed.add_rule(seccomp.ALLOW, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, NAMESPACE_FLAGS, 0))
        for name in ("vfork", "wait4"):
            allowed.add_rule(seccomp.ALLOW, name)
    if may_thread:
        only_threads = seccomp.Arg(0, seccomp.MASKED_EQ, NAMESPACE_FLAGS | CLONE_THREAD, CLONE_THREAD)
        allowed.add_rule(seccomp.ALLOW, "clone", only_threads)
        # Java's file channels make one. Its ends reach only each other.
        local_stream = (
            seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX),
            seccomp.Arg(1, seccomp.EQ, socket.SOCK_STREAM),
        )
        allowed.add_rule(seccomp.ALLOW, "socketpair", *local_stream)
    # Compiled once here: `load` would compile it again for every test.
    with os.fdopen(os.memfd_create("filter"), "r+b") as compiled:
        allowed.export_bpf(compiled)
        compiled.seek(0)
        return compiled.read()


def file_access(folder: str, readable: Iterable[str]) -> Ruleset:
    rules = Ruleset()
    read = FSAccess.READ_FILE | FSAccess.READ_DIR | FSAccess.EXECUTE
    for path in map(Path, (*SYSTEM_LIBRARIES, *readable)):
        if path.exists():
            rules.allow(path, rules=read if path.is_dir() else FSAccess.READ_FILE | FSAccess.EXECUTE)
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    rules.allow(folder)
    return rules


def confine(files: Ruleset, calls: bytes, limits: Limits, shifted: bool) -> None:
    """Confine this process, and all that it starts, for good."""
    os.setsid()
    libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    # Fixed addresses make stray reads repeatable. Some containers refuse, which costs only that.
    libc.personality(ADDR_NO_RANDOMIZE | (ADDR_COMPAT_LAYOUT if shifted else 0))
    for number in (signal.SIGXFSZ, signal.SIGPIPE, signal.SIGINT):
        signal.signal(number, signal.SIG_DFL)
    for kind, most in (
        (resource.RLIMIT_CPU, math.ceil(limits.cpu_seconds) + 1),
        (resource.RLIMIT_AS, limits.memory_mb << 20),
        (resource.RLIMIT_FSIZE, limits.file_bytes),
        (resource.RLIMIT_STACK, 8 << 20),
        (resource.RLIMIT_NOFILE, 128),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(kind, (most, most))
    signal.setitimer(signal.ITIMER_PROF, limits.cpu_seconds)
    files.apply()
    program = FilterProgram(len(calls) // 8, calls)
    if libc.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.byref(program), 0, 0):
        raise OSError("the kernel refused the seccomp filter")
