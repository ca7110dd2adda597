"""Records, topics and the frame codec. Imports no other folder."""
