"""Talks to the services over gRPC."""
