"""What a run leaves in its output folder. All of it is a projection of the log."""
