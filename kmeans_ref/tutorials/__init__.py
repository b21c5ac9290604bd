"""The two C++ tutorials: their inputs and their printing. The loop is the library's."""
