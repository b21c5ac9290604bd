"""Seeing a result, and following a run. `save.py` is the way in.

`view` lays points flat, `charts` makes shapes of them, and `svg` or `png` draws those.
`walkthrough` cuts a run into frames, which `--explain` prints and `page` plays.
"""
