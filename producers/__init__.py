"""Where activity and documents come from: the recorder and the importers."""
