"""Self-checks, progress and practice."""
