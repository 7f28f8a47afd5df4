"""Tasks, submissions and the files that hold them."""
