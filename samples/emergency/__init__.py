"""An emergency department: its drawing, the script that draws it, and a model."""
