"""Finding good clusters when only k is given, and finding k.

Lloyd's algorithm stops at the first local minimum that it meets. The search looks further:

1. Merge equal rows and sort the rest, so that their order cannot matter (distinct.py).
2. If the table is large, cut it into a few hundred cells of nearby points. Their weighted means are
   the coreset, a small table that stands in for the large one in the next three steps (coreset.py).
3. Pick k starting centers by k-means++ (seeding.py).
4. Run Lloyd from there until the centers rest, that is, stop moving (distinct.py).
5. Try swaps. A swap moves one center onto some point and lets the clusters settle. Keep the best
   clusters seen, and stop when many swaps in a row have failed (refine.py, patches.py, swaps.py).
6. If a coreset stood in, run Lloyd once on all the data, from those centers (momentum.py).

One column is easier. A short one is solved outright, and a long one has its borders tuned at the
end, which takes one more run of Lloyd (line.py).

find.py puts these steps together. Seeding and most swaps work on points that are rounded to small
integers (grid.py), which is quick, and is the same on every machine. They only propose centers.
Every search ends with Lloyd in exact arithmetic on the real data, so rounding can cost a little
quality but cannot make the result wrong.

In these files, the error of a point or a cluster is its share of the inertia, and the point that is
served worst has the largest error. To descend is to run Lloyd. A lane is one of many numbers that
are packed into one big integer, so that one operation works on them all (see fast/lanes.py).

optimum.py and line.py find the proved best clustering, where that is feasible. choose.py compares
values of k, with the help of sweep.py, silhouette.py and structure.py.
"""
