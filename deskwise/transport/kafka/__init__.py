"""The team's transport. Only `settings` may be imported where `kafka` is unset."""
