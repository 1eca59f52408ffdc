"""A model's flow as boxes and arrows: laid out as plain data, then drawn.

diagram = lay_out(flowchart, page=(1100, 700), captions={"desk": "90% busy"})
axes = blank_axes(diagram.size)
draw_flowchart(axes, diagram, flows=survey.flows, highlights={"desk": "#d62839"})
"""

from .diagram import Arrow, Diagram, Room, Tile
from .drawing import draw_flowchart
from .layout import lay_out

__all__ = ["Arrow", "Diagram", "Room", "Tile", "draw_flowchart", "lay_out"]
