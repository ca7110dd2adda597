"""Writers of knowledge for other agents, for people, for training and for another store."""
