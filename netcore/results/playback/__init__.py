"""A trace read for showing: the stretch to watch, and where each figure is at any moment."""
