"""A trace as frames, on a plan or a flowchart, and their encoders."""
