"""Wiring: hosts the stages on one machine or on Kafka."""
