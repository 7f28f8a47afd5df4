"""The embedding model and the vector index, behind the interfaces that stages use."""
