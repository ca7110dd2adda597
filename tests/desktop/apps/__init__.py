"""In-house-style applications of our own, for tasks that need a changed interface or no accessibility tree."""
