"""Finding good clusters when only k is given, and finding k.

find.py runs a search: seeding.py gives a start, pool.py runs Lloyd from it, and refine.py looks for
better with moves.py and swaps.py, on a sketch.py of the data or, for many points, a summary.py.
optimum.py and line.py prove the best; choose.py compares k by silhouette.py and structure.py.
"""
