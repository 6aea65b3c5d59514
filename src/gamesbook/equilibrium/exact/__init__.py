"""Small Blotto games, solved and certified in exact fractions."""
