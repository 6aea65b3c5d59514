"""From a spreadsheet to a field. book/own-tournament.md describes the result for users.

`sheets` opens the file as rows of text, and `cells` says what number a cell holds. `headers` finds the
header, and `labels` says what its words mean. `castles` and `names` pick the columns of a `table`, and
`rows` turns their cells into plans. `reader` runs these steps in order.
"""
