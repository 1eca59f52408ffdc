"""A layout as a picture. Videos and reports draw their plans with it too."""

from .drawing import LEAST_MARGIN, Region, blank_axes, draw_plan, picture_of, plan_bounds

__all__ = ["LEAST_MARGIN", "Region", "blank_axes", "draw_plan", "picture_of", "plan_bounds"]
