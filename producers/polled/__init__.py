"""The Windows and macOS backends, which ask the system where X11 is told. Untried on real hardware."""
