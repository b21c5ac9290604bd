"""Finding good clusters when only k is given, and finding k.

One idea: propose on a small table of small integers, where lanes make a try cheap and every machine
agrees, and let Lloyd settle the proposal exactly on the data. Rounding can then cost a little
quality, but can never break a promise.

find.py runs a search on the points of distinct.py. coreset.py makes the small table, on which
seeding.py picks a start and refine.py tries the swaps of swaps.py. optimum.py and line.py prove the
best; choose.py compares values of k by silhouette.py.
"""
