"""What to do with what a desktop shows: privacy, order and timing. The same on every system."""
