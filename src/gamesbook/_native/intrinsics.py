"""The few machine instructions and casts that Numba has no name for."""

# mypy: allow-untyped-calls

import ctypes
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import typeof, types
from numba.core import cgutils
from numba.core.typing.templates import signature as signature_of
from numba.cpython.unsafe import numbers
from numba.cpython.unsafe import tuple as tuples
from numba.extending import intrinsic

LANES = 8  # how many children `highest_bound` compares at once
BLOCK = 64  # how many entries `count_above` compares at once
_WORD, _HALF = ir.IntType(64), ir.IntType(32)


def _popcount(typing: Any, mask: Any) -> Any:
    """Count the set bits of a word."""
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


def _nth_bit(typing: Any, mask: Any, n: Any) -> Any:
    """Find set bit number `n`, from 0: in one step where the processor has PDEP, and else by a loop."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if "+bmi2" in context.codegen().magic_tuple()[2]:
            kind = ir.FunctionType(_WORD, [_WORD, _WORD])
            deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
            rest = builder.call(deposit, [builder.shl(_WORD(1), args[1]), args[0]])
        else:
            rest = context.compile_internal(builder, _drop_bits, signature, args)
        return builder.cttz(rest, cgutils.false_bit)

    return types.int64(types.int64, types.int64), generate


def _drop_bits(mask: int, n: int) -> int:
    for _ in range(n):
        mask &= mask - 1
    return mask


def _highest_bound(typing: Any, means: Any, doubts: Any, first: Any, width: Any, but: Any, urge: Any) -> Any:
    """Return the highest ``mean + urge * doubt`` of up to LANES entries from `first`, `but` for one lane.

    The answer is the bits of that float, which sort as it does, with the entry's lane in place of the lowest.
    Both arrays must have LANES entries from `first`, whatever the `width`.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        floats, integers = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_HALF, LANES)

        def read(array: Any) -> Any:
            data = context.make_array(means)(context, builder, array).data
            pointer = builder.bitcast(builder.gep(data, [args[2]]), floats.as_pointer())
            return builder.load(pointer, align=4)

        def repeat(value: Any, kind: Any) -> Any:
            one = builder.insert_element(kind(ir.Undefined), value, _HALF(0))
            return builder.shuffle_vector(one, one, integers(None))

        lanes = integers([_HALF(lane) for lane in range(LANES)])
        bounds = builder.fadd(read(args[0]), builder.fmul(repeat(args[5], floats), read(args[1])))
        keys = builder.or_(
            builder.and_(builder.bitcast(bounds, integers), repeat(_HALF(-LANES), integers)), lanes
        )
        inside = builder.icmp_signed("<", lanes, repeat(builder.trunc(args[3], _HALF), integers))
        others = builder.icmp_signed("!=", lanes, repeat(builder.trunc(args[4], _HALF), integers))
        inside = builder.and_(inside, others)
        name = f"llvm.vector.reduce.umax.v{LANES}i32"
        highest = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_HALF, [integers]), name)
        return builder.zext(builder.call(highest, [builder.select(inside, keys, integers(None))]), _WORD)

    return types.int64(means, doubts, types.int64, types.int64, types.int64, types.float32), generate


def _prefetch(typing: Any, address: Any) -> Any:
    """Begin to bring an address into the cache, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _HALF, _HALF, _HALF])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        to_read, to_keep, as_data = _HALF(0), _HALF(3), _HALF(1)
        builder.call(hint, [builder.inttoptr(args[0], cgutils.voidptr_t), to_read, to_keep, as_data])
        return context.get_dummy_value()

    return types.none(types.int64), generate


def _as_step(typing: Any, address: Any) -> Any:
    """Cast an address to a C function of two addresses and two words. A ctypes pointer is slow to pass to a kernel."""
    word, pointer = ctypes.c_int64, ctypes.c_size_t
    kind = typeof(ctypes.CFUNCTYPE(word, pointer, pointer, word, word)())

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(kind))

    return signature_of(kind, types.int64), generate


def _count_above(typing: Any, left: Any, right: Any, first: Any) -> Any:
    """Count where ``left > right``, among BLOCK entries from `first`.

    The arrays are contiguous, and of one signed type.
    """
    if left.dtype != right.dtype or not left.layout == right.layout == "C":
        return None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        block = ir.VectorType(context.get_data_type(left.dtype), BLOCK)

        def read(kind: Any, array: Any) -> Any:
            start = builder.gep(context.make_array(kind)(context, builder, array).data, [args[2]])
            return builder.load(builder.bitcast(start, block.as_pointer()), align=1)

        above = builder.icmp_signed(">", read(left, args[0]), read(right, args[1]))
        return builder.ctpop(builder.bitcast(above, _WORD))

    return types.int64(left, right, types.int64), generate


def _as_words(typing: Any, value: Any, like: Any) -> Any:
    """Cast an integer, or a tuple of any kinds of integer, to the type of the tuple `like`."""
    several = isinstance(value, types.BaseTuple)
    kinds = list(value) if several else [value]
    if len(kinds) != len(like) or not all(isinstance(kind, types.Integer | types.Boolean) for kind in kinds):
        return None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        items = cgutils.unpack_tuple(builder, args[0]) if several else [args[0]]
        words = [context.cast(builder, *pair, types.int64) for pair in zip(items, kinds, strict=True)]
        return context.make_tuple(builder, like, words)

    return like(value, like), generate


def _load(typing: Any, pointer: Any, offset: Any, like: Any) -> Any:
    """Read a tuple of the type of `like` from ``pointer[offset:]``."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = builder.gep(args[0], [args[1]])
        words = [builder.load(builder.gep(start, [_WORD(i)])) for i in range(len(like))]
        return context.make_tuple(builder, like, words)

    return like(pointer, types.int64, like), generate


def _store(typing: Any, pointer: Any, offset: Any, words: Any) -> Any:
    """Write a tuple of words to ``pointer[offset:]``."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = builder.gep(args[0], [args[1]])
        for i, word in enumerate(cgutils.unpack_tuple(builder, args[2])):
            builder.store(word, builder.gep(start, [_WORD(i)]))
        return context.get_dummy_value()

    return types.none(pointer, types.int64, words), generate


trailing_zeros: Any = numbers.trailing_zeros
tuple_setitem: Any = tuples.tuple_setitem
popcount: Any = intrinsic(_popcount)
nth_bit: Any = intrinsic(_nth_bit)
highest_bound: Any = intrinsic(_highest_bound)
prefetch: Any = intrinsic(_prefetch)
as_step: Any = intrinsic(_as_step)
count_above: Any = intrinsic(_count_above)
as_words: Any = intrinsic(_as_words)
load: Any = intrinsic(_load)
store: Any = intrinsic(_store)
