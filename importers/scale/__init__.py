"""How many metres one unit of a drawing is: from scale lines, stated units and doors."""
