"""What the embedded runtime and the `runs` service share: histories, plans and finished runs."""
