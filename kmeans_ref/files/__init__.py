"""Read tables from files, and write them back with their clusters.

`table` reads a file in four stages. For ARFF and .npy, `formats` takes the place of the first two.

1. `separator` finds what divides the cells, and `rows` cuts the lines there.
2. `header` finds the names, `sheet` gathers the columns, and `totals` finds rows of totals.
3. `columns` decides which columns are measurements.
4. `cells` reads those as numbers, in the forms that `numerals` knows.

`describe` sums up the clusters, `labelled` writes them, and `answers` reads another program's.
"""
