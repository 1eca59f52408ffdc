"""Sample plans and models."""
