"""Tuning for a process that is ours alone. A program that imports cohortsim keeps its own."""

import gc
import os


def tune() -> None:
    """Call it before numpy is imported."""
    # Our matrices are small, and spare BLAS threads only spin on cores that the sandbox needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and parsing make millions of objects that live on, and the default rescans them over and over.
    gc.set_threshold(50_000, 20, 50)
