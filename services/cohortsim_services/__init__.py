"""One thin module for each service, and the host that they share."""
