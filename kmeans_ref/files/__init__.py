"""Tables in, results out.

`table` reads a file in five stages:

1. `text`: bytes become lines. An ARFF or .npy file goes through `formats` to stage 4.
2. `rows`: a `separator` cuts the lines into cells.
3. `header`: the names, among the lines around the data. That gives a `sheet`, less its `totals`.
4. `columns`: which of them are measurements.
5. `cells`: each of theirs is read as one of the `numerals`.

`describe` tells of the clusters of a table, and `labelled` writes it back. `answers` reads
another program's labels and centers.
"""
