"""Scoring functions that no table can hold, and so are called for every match.

They are those that see the soldiers, and those for too many castles.
"""
