"""Tasks in business applications that Deskwise was not made on (see docs/benchmarks/unfamiliar.md)."""
