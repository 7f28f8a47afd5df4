"""Paying for model calls among replicas. The log's order settles who pays, and what is left to spend."""
