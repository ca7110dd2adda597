"""The stores of evidence and entries, and the contract that each meets."""
