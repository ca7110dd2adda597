"""The backend of one machine: every topic in a SQLite journal."""
