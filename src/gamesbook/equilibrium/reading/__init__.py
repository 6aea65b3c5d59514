"""From a file to a payoff matrix. book/own-matrix.md lists the formats.

`reader` opens the file as the reader of Blotto fields does. `gambit` reads an .nfg file. Any other is a sheet, into
which `text` splits a text file: `layout` finds the payoffs and the labels in it, and `cells` reads the payoffs.
"""
