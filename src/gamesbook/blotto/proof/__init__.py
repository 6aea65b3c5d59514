"""The best plan against a field, with a proof.

`branching` is the compiled search of boxes, `plateau` lists and ranks plans that tie, and `solver` drives both.
"""
