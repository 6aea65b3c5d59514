"""All that knows Numba's insides. No other folder imports numba or llvmlite."""
