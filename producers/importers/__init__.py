"""Readers of files that hold knowledge or recordings, one a format."""
