"""What the samples' plans are drawn with: rooms, symbols, the sheet and its two file formats."""
