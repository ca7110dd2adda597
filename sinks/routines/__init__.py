"""What the demonstrations of one job have in common: their usual route, and their house rules."""
