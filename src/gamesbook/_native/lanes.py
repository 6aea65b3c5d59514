"""Short vectors of integers as values in a kernel, for loops that Numba would not turn into good SIMD by itself.

`read` makes one. They add, subtract, multiply and compare lane by lane, with each other or with a number, and keep
their narrow type, so they wrap round. LLVM splits them to fit any processor.
"""

# mypy: allow-untyped-calls, allow-untyped-decorators

import math
import operator
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.core.datamodel.models import PrimitiveModel
from numba.extending import intrinsic, lower_builtin, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

_LINE = 64  # bytes in a cache line
_INDEX = ir.IntType(32)


class _Lanes(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"{count} lanes of {dtype}")


@register_model(_Lanes)
class _Model(PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager[kind.dtype].get_value_type(), kind.count))


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Return an empty array that starts on a cache line."""
    room = np.empty(math.prod(shape) + _LINE, dtype)
    return room[-room.ctypes.data % _LINE // room.itemsize :][: math.prod(shape)].reshape(shape)


def _operands(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    """Return `values` as vectors like the first. A number goes into every lane."""
    vector, operands = context.get_value_type(kinds[0]), []
    for kind, value in zip(kinds, values, strict=True):
        if not isinstance(kind, _Lanes):
            number = context.cast(builder, value, kind, kinds[0].dtype)
            one = builder.insert_element(vector(ir.Undefined), number, _INDEX(0))
            value = builder.shuffle_vector(one, one, ir.VectorType(_INDEX, vector.count)(None))
        operands.append(value)
    return operands


def _define(symbol: Any, instruction: str, *predicate: str) -> None:
    def result(left: Any, right: Any) -> Any:
        if isinstance(left, _Lanes) and (right == left or isinstance(right, types.Integer)):
            return _Lanes(types.boolean, left.count) if predicate else left
        return None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*predicate, *_operands(context, builder, signature.args, args))

    type_callable(symbol)(lambda context: result)
    lower_builtin(symbol, _Lanes, types.Any)(generate)


_define(operator.add, "add")
_define(operator.sub, "sub")
_define(operator.mul, "mul")
_define(operator.gt, "icmp_signed", ">")
_define(operator.lt, "icmp_signed", "<")


def _address(context: Any, builder: Any, kind: Any, array: Any, first: Any, lanes: _Lanes) -> Any:
    start = builder.gep(context.make_array(kind)(context, builder, array).data, [first])
    return builder.bitcast(start, context.get_value_type(lanes).as_pointer())


def _read(typing: Any, array: Any, first: Any, count: Any) -> Any:
    """Return a constant `count` of entries of a contiguous array, from the flat index `first`. Nothing is checked."""
    if not isinstance(count, types.IntegerLiteral) or array.layout != "C":
        return None
    lanes = _Lanes(array.dtype, count.literal_value)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, args[0], args[1], lanes), align=1)

    return lanes(array, types.int64, count), generate


def _write(typing: Any, array: Any, first: Any, lanes: Any) -> Any:
    """Put lanes where `read` would find them."""
    if array.dtype != lanes.dtype or array.layout != "C":
        return None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, array, args[0], args[1], lanes), align=1)
        return context.get_dummy_value()

    return types.none(array, types.int64, lanes), generate


def _between(typing: Any, lanes: Any, low: Any, high: Any) -> Any:
    """Say for each lane whether ``low <= lane < high``, in one comparison. `high` must not be below `low`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values, lows, highs = _operands(context, builder, signature.args, args)
        return builder.icmp_unsigned("<", builder.sub(values, lows), builder.sub(highs, lows))

    return _Lanes(types.boolean, lanes.count)(lanes, low, high), generate


def _where(typing: Any, truths: Any, chosen: Any, otherwise: Any) -> Any:
    """Do as `numpy.where`. `otherwise` may be a number."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(args[0], *_operands(context, builder, signature.args[1:], args[1:]))

    return chosen(truths, chosen, otherwise), generate


def _bits(typing: Any, truths: Any) -> Any:
    """Return up to 64 truths as the bits of a word, with the first lowest."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(truths.count)), ir.IntType(64))

    return types.int64(truths), generate


def _reduction(operation: str) -> Any:
    """Return a function that reduces lanes to one number, in their own type."""

    def reduce(typing: Any, lanes: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            kind, name = args[0].type, f"llvm.vector.reduce.{operation}.v{lanes.count}i{lanes.dtype.bitwidth}"
            function = cgutils.get_or_insert_function(
                builder.module, ir.FunctionType(kind.element, [kind]), name
            )
            return context.cast(builder, builder.call(function, args), lanes.dtype, types.int64)

        return types.int64(lanes), generate

    return intrinsic(reduce)


read: Any = intrinsic(prefer_literal=True)(_read)
write: Any = intrinsic(_write)
between: Any = intrinsic(_between)
where: Any = intrinsic(_where)
bits: Any = intrinsic(_bits)
total: Any = _reduction("add")
highest: Any = _reduction("smax")
