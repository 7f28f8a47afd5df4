"""The log on Kafka, and the worker that hosts handlers on it."""
