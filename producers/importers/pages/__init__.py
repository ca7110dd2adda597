"""Written pages. Each format is parsed into the same blocks, from which procedures are then read."""
