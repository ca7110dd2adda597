"""The console: pages where people see, correct and remove what was learned. Its paths are no API."""
