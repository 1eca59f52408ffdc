"""Layouts, models and the simulator. Knows no drawing format and no plotting."""
