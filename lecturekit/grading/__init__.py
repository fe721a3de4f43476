"""Graded assignments, on top of nbgrader. Only the command line imports this."""
