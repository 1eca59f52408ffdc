"""Rooms and doors from an architect's plan that has no network drawn on it."""

from .pipeline import Derived, derive_network
from .roles import assign_roles
from .swings import swing_radii

__all__ = ["Derived", "assign_roles", "derive_network", "swing_radii"]
