"""A network written into its drawing, on layers that read back as the same network."""
