"""Moving records between stages: the SQLite journal on one machine, Kafka in a team."""
