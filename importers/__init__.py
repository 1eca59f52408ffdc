"""Reads DXF and SVG drawings and turns them into layouts."""
