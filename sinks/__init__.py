"""Merging evidence into entries, and the stores that hold them."""
