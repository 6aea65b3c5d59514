"""Any zero-sum game given as a matrix: solving, certifying and learning it. Nothing here knows Blotto."""
