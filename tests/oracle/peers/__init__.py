"""Real libraries before the oracle. `python -m tests.oracle.peers` rewrites docs/peers.md."""
