"""The log, which is the only truth, and the loop that feeds it to handlers."""
