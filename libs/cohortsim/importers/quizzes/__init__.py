"""Multiple-choice and true-or-false questions. Other kinds are counted and skipped."""
