"""The backend of a team: Kafka's topics, and the workers that host the stages on them."""
