"""Judge another k-means, and name its mistake.

One answer (start at check.py):
    problem, precision, ruler   the question, and how much rounding it allows
    answer                      what the program returned
    properties                  is that a fixed point?
    choices, branches           where can a right program get to from the start?
    any_rules, given_rules      is the answer there?
    verdict                     if not, does rounding explain it?
    mistakes, replay, causes    or does a known mistake?
    findings, ruling, report    what to say

A whole program (start at conformance.py):
    recipes, cases              the inputs
    protocol, process, program  getting its replies
    trial, blame, shrink        judging them, naming a common cause, finding a small input
    outcome                     what to say
"""
