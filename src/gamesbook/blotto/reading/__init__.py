"""From a file to a field. book/reading-a-file.md gives the principles, and what follows from them.

`reader` runs these steps in order:

1. `sources` opens `text`, `workbooks` (after `compacting`) or a DataFrame as rows of text, a `sheets.Sheet`.
2. `layouts` tries each way in which the entries could lie in it, and lets the totals choose: as rows or columns
   (`entries`, with `headers` and `castles`), as `lines` of text or single cells (`runs`), or in `long` form.
3. `rows` turns cells into plans, `summaries` finds the rows that are no entries, `names` says whose they are,
   and `points` what the castles are worth. Each step accounts for itself in `notes`.

`cells` says what a cell holds, `labels` what a header's words mean, and `table` how well columns agree.
"""
