"""Judge one answer of another k-means, and name its mistake. In reading order:

problem, answer    what the program was asked, and what it returned
measures           how far that is from rest, measured exactly
precision, faults  how much of that is only rounding
path               whether Lloyd gets there from the given start
verdict            what all that comes to
confirm            on a large input, whether `lloyd.py` agrees
mistakes, causes   which known mistake gives the answer
check, stored      those steps in turn
messages, report   what to say
"""
