"""Tables in, results out.

`table` reads a file's lines in four stages. An ARFF or .npy file goes through `formats` to stage 3.

1. `rows`: a `separator` cuts the lines into cells.
2. `header`: the names, among the lines around the data. That gives a `sheet`, less its `totals`.
3. `columns`: which of them are measurements.
4. `cells`: each of theirs is read as one of the `numerals`.

`describe` tells of the clusters of a table, and `labelled` writes it back. `answers` reads
another program's labels and centers.
"""
