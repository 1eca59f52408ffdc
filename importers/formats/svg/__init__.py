"""SVG, through svgelements."""
