"""The store of one machine: one SQLite file, with FTS5 for keywords and vectors searched in memory."""
