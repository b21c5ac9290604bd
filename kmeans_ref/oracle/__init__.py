"""Judge another k-means: `check.py` takes one answer, and `conformance.py` a whole program."""
