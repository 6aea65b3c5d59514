"""From a spreadsheet to a field, in four steps.

`sheets` opens the file as rows of text, `cells` says what number a cell holds, `layout` finds the header
and the castle columns, and `reader` applies the rules. docs/fields.md describes the result for users.
"""
