"""The X11 backend: windows, input and pixels."""
