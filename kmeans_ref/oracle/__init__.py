"""Judge one answer of another k-means, and name its mistake. In reading order:

problem, answer    what the program was asked, and what it returned
measures           how far that is from rest, measured exactly
precision, faults  how much of that is only rounding
path               whether Lloyd gets there from the given start
check              the verdict
mistakes, causes   which known mistake gives the answer
messages, report   what to say
"""
