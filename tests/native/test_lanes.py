import numba
import numpy as np
import pytest

from gamesbook._native.lanes import aligned, between, bits, highest, read, total, where, write


def everything(left, right, out):
    a, b = read(left, 3, 16), read(right, 0, 16)
    write(out, 0, where(a > b, a * b + 7, 1))
    write(out, 16, where(between(a, -20, 100), a - b, b))
    return total(a), highest(b), bits(a < 0)


@pytest.mark.slow
@pytest.mark.parametrize("dtype", [np.int8, np.int64])
def test_lanes_do_as_numpy_does_in_the_same_type(dtype):
    compiled, rng, out = numba.njit(everything), np.random.default_rng(0), aligned((32,), dtype)
    assert out.ctypes.data % 64 == 0
    for left, right in rng.integers(-128, 128, (50, 2, 19)).astype(dtype):
        a, b = left[3:], right[:16]
        assert compiled(left, right, out) == (a.sum(dtype=dtype), b.max(), (a < 0) @ 2 ** np.arange(16))
        assert (out == [*np.where(a > b, a * b + 7, 1), *np.where((a >= -20) & (a < 100), a - b, b)]).all()
