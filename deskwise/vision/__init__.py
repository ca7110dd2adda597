"""Reading a screen: its text, its controls, and where a known control is now."""
