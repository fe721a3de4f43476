"""Estimators in NumPy and SciPy. Start reading at least_squares.py, then fit.py."""
