"""The sizes of buildings that several steps rely on, in metres."""

TOUCH = 0.06
"""Lines this close were meant to meet."""

HAIRLINE_GAP = 0.005
"""A gap below this is rounding, and not worth telling anyone about."""

THINNEST_WALL = 0.04
"""Parallel lines closer than this are one line drawn twice, or a pane of glass."""

THICKEST_WALL = 0.65
"""Parallel lines further apart have floor, or furniture, between them."""

NARROWEST_PASSAGE = 0.5
"""Nobody walks through less, so narrower cavities and gaps count as solid."""

JAMB_REACH = 0.3
"""How far a frame may set a door or window off from its wall."""

NARROWEST_DOOR = 0.55
"""The door of a toilet cubicle or a cupboard."""

WIDEST_LEAF = 2.0
"""Larger arcs are curved walls or turning circles."""

LARGEST_COLUMN = 1.2
"""Across its diagonal."""

LARGEST_FURNITURE = 3.0
"""Across its diagonal. A larger thing that stands free among the walls is walked round."""

CLEARANCE = 0.3
"""Half the width of a person, which routes keep from walls."""
