"""Real libraries under test. `python -m tests.conformance.peers` rewrites docs/peers.md."""
