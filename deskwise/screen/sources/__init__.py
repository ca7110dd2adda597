"""What fills the model of a screen: the accessibility tree first, and pixels for what it lacks."""
