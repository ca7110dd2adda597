"""Hosts the stages, through one `Backend`: `local/` on one machine, or `kafka/` in a team."""
