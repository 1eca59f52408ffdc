"""From an architect's drawing to a checked network, a simulation and a video."""
