"""The check-up: one search over whole analyses, with one score.

`analysis.py` says what an analysis is and how likely it makes the data, and `charges.py` what each
choice costs. `means.py`, `columns.py` and `proposals.py` offer the moves, and `search.py` takes
them. `steps.py` and `wording.py` turn the result into findings. `facts.py` stands outside the
search.
"""
