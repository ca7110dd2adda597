"""The accessibility tree of Linux desktops."""
