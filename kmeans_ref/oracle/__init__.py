"""Judge one answer of another k-means, and name its mistake.

An answer is "at rest", or a fixed point, if one more pass of Lloyd's algorithm would not change it.
A right answer is at rest, apart from rounding. The "rules" are the conventions of one library, such
as where it sends a tie. If the user gives both rules and a start, only one answer is right.

These files decide a verdict. Read `verdict.py` first, and the others as it calls them.

verdict            the rules that lead to pass, early, imprecise, undecided or wrong
measures           how far an answer is from rest, measured exactly
allowance          how much of that may be rounding
path               where Lloyd's algorithm goes from the given start
ties               whose points are whose, if an answer has only centers
witness            whether `lloyd.py` agrees with an accusation

The others read the input, look for a cause, and word the report.

problem, answer    what the program was asked, and what it returned
precision          the number type that it computes in, and the digits that it prints
mistakes, causes   which known mistake gives the answer, with the help of `clue` and `signs`
check, stored      the function `check`, and the parts of a stored result that must agree
messages, report   what to say
"""
