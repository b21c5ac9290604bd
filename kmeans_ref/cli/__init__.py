"""The command line. `main.py` picks a command, and each command has a file of its own name.

A command reads its options, calls the library and prints the result. The other files here hold the
options and the printing that the commands need.
"""
