"""Tries curricula on synthetic learners: which policy teaches best, and whether a service bears the load."""
