"""Finds what would go wrong in a model, before it runs."""
