"""Builds the engine's objects for one run from a model's description."""
