"""The best plan against a field, with a proof.

`solver` chooses the method. For branch and bound, `branching` is the compiled search of a `problem`, `descent` shares
it out, `probing` estimates its size, and `state` holds what is proved. `plateau` lists and ranks plans that tie.
"""
