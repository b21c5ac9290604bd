"""Seeing a result, and following a run.

A picture: `view` lays points flat, `charts` arranges them on `axes` as a `scene`, and `svg` or
`png` draws it. A run: `story` cuts it into frames, which `explain` prints and `page` plays.
"""
