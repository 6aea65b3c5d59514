"""Tuples of numbers whose loops LLVM can unroll.

Numba reads an item of a tuple by a jump to one of its cases, which hides how often a loop turns. A *row* is a tuple
in all else, and is read without a jump.
"""

# mypy: allow-untyped-calls, allow-subclassing-any

import operator
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.types.common import SimpleIteratorType
from numba.extending import intrinsic, lower_builtin, models, register_model


class _Row(types.UniTuple):
    def __init__(self, dtype: Any, count: int) -> None:
        super().__init__(dtype, count)
        self.name = f"Row({dtype} x {count})"

    @property
    def iterator_type(self) -> Any:
        return _RowIterator(self)

    def unify(self, typing: Any, other: Any) -> Any:
        return types.UniTuple(self.dtype, self.count).unify(typing, other)


class _RowIterator(SimpleIteratorType):
    def __init__(self, row: _Row) -> None:
        self.row = row
        super().__init__(f"iter({row})", row.dtype)


class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: _RowIterator) -> None:
        members = [("index", types.EphemeralPointer(types.intp)), ("items", types.CPointer(kind.row))]
        super().__init__(manager, kind, members)


def _start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.index = cgutils.alloca_once_value(builder, cgutils.intp_t(0))
    iterator.items = cgutils.alloca_once_value(builder, args[0])
    return iterator._getvalue()


def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    iterator = context.make_helper(builder, signature.args[0], args[0])
    index = builder.load(iterator.index)
    inside = builder.icmp_signed("<", index, index.type(signature.args[0].row.count))
    result.set_valid(inside)
    with builder.if_then(inside):
        result.yield_(builder.load(builder.gep(iterator.items, [index.type(0), index], inbounds=True)))
        builder.store(builder.add(index, index.type(1)), iterator.index)


def _item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    items, index = cgutils.unpack_tuple(builder, args[0]), args[1]
    count = index.type(len(items))
    index = builder.select(cgutils.is_neg_int(builder, index), builder.add(index, count), index)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, count)):
        context.call_conv.return_user_exc(builder, IndexError, ("tuple index out of range",))
    vector = ir.VectorType(items[0].type, len(items))(ir.Undefined)
    for lane, item in enumerate(items):
        vector = builder.insert_element(vector, item, index.type(lane))
    return builder.extract_element(vector, index)


def _as_row(typing: Any, items: Any) -> Any:
    """Make a row of a tuple of integers or of floats, and leave one of booleans as it is."""
    numbers = isinstance(items.dtype, types.Integer | types.Float)
    kind = _Row(items.dtype, items.count) if numbers else items
    return kind(items), lambda context, builder, signature, args: args[0]


def _room_for(typing: Any, item: Any, count: Any) -> Any:
    """Return a pointer to room on the stack for a constant `count` of numbers. Each call here gives the same room."""
    item = types.unliteral(item)
    if not isinstance(count, types.IntegerLiteral) or not isinstance(item, types.Number | types.Boolean):
        return None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            room = builder.alloca(ir.ArrayType(context.get_data_type(item), count.literal_value))
        return builder.gep(room, [cgutils.intp_t(0)] * 2)

    return types.CPointer(item)(item, count), generate


def _tuple_at(typing: Any, room: Any, count: Any) -> Any:
    """Read a tuple of a constant `count` of items."""
    if not isinstance(count, types.IntegerLiteral):
        return None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        places = [builder.gep(args[0], [cgutils.intp_t(i)]) for i in range(count.literal_value)]
        items = [context.unpack_value(builder, room.dtype, place) for place in places]
        return context.make_tuple(builder, signature.return_type, items)

    return types.UniTuple(room.dtype, count.literal_value)(room, count), generate


register_model(_Row)(models.UniTupleModel)
register_model(_RowIterator)(_IteratorModel)
lower_builtin("getiter", _Row)(_start)
lower_builtin("iternext", _RowIterator)(iternext_impl(RefType.UNTRACKED)(_advance))
lower_builtin(operator.getitem, _Row, types.intp)(_item)
as_row: Any = intrinsic(_as_row)
room_for: Any = intrinsic(prefer_literal=True)(_room_for)
tuple_at: Any = intrinsic(prefer_literal=True)(_tuple_at)
