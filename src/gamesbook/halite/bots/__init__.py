"""Bots that play on arrays, and double as Kaggle agents."""
