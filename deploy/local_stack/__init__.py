"""Real Kafka and Weaviate without Docker. Standard library only, so that `deploy/stack` runs with any Python 3.11."""
