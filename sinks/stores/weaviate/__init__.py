"""The store of a team: Weaviate."""
