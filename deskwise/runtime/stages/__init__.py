"""Each stage as both backends host it: a few lines between a topic's records and the stage's own code."""
