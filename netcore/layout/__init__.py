"""The plan as a network: nodes, segments, findings and routes."""
