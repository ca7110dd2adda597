"""One typed model of a screen: its sources, finding a control on it, and the difference of two."""
