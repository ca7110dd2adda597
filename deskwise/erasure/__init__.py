"""Erasure and retention. `steps.py` states the order in which an erasure is carried out."""
