"""Tables in, results out. Reading goes text, layout, sheet, numerals, table."""
