"""What runs give back: estimates of metrics, and traces to draw from."""
