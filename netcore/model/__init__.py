"""What users write: blocks, pools, expressions and units. Frozen and validated."""
