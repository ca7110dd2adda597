"""Cuts activity into segments, by idle time, window switches and labels."""
