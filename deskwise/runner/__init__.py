"""The reference agent: does a task on the live screen from stored knowledge."""
