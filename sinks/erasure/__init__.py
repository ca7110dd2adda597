"""Erasure: what a record covers, keeping that out, and taking it out of the store."""
