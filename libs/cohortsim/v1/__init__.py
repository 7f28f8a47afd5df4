"""GENERATED from proto/cohortsim/v1 by `make stubs`. Edit nothing in this folder."""
