"""Finding good clusters when only k is given, and finding k."""
