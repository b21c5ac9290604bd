"""Tables in, results out.

Reading starts in `table`. A file becomes `text`, and a `separator` cuts that into `records`. The
`layout` of the first records shows the `header`, which gives a `sheet` of named columns. Last, the
`cells` of the chosen `columns` are read as `numerals`.
"""
