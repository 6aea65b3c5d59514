"""Machine code that raises wherever its integers might part ways with Python's. The caller should then ask Python.

Beside each variable it keeps a *doubt*, which LLVM removes where it is plainly 0. An integer that has overflowed is
WRAPPED: right but for a multiple of 2**64. Sums, products and bitwise operations pass that on, and a mask clears it,
as in a hash or a shifted bitboard. Any other use of a doubtful variable raises.
"""

# mypy: allow-untyped-calls, allow-subclassing-any, allow-untyped-decorators

import operator as op
from typing import Any

from llvmlite import ir as llvm  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils, compiler, ir, typed_passes
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower

WRAPPED, UNBOUND = 1, 2
MAX_TURNS = 2**26  # of the loops in one call of a function
MAX_DEPTH = 250  # of recursion, over all threads

_WORD, _DOUBT = llvm.IntType(64), llvm.IntType(8)
_EXACT_FLOATS = 2**53
_OVERFLOWING = {op.add: "sadd_with_overflow", op.sub: "ssub_with_overflow", op.mul: "smul_with_overflow"}
_BITWISE = {op.and_: "and_", op.or_: "or_", op.xor: "xor"}
_ARITHMETIC = {*_OVERFLOWING, *_BITWISE, op.lshift, op.rshift, op.floordiv, op.mod, op.pow}
_AS_BINARY = {op.neg: (op.sub, 0), op.invert: (op.xor, -1)}


def _sum(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


BUILTINS = {  # Numba's own would overflow out of sight
    "sum": _sum,
    "abs": lambda number: number * (1 - 2 * (number < 0)),
    "pow": lambda base, exponent: base**exponent,
}


class _CheckedLower(Lower):
    """Turns the typed form of a function into LLVM's, with checks."""

    def init(self) -> None:
        super().init()
        self._slots: dict[str, Any] = {}
        self._loops = [self.blocks[header] for header in compute_cfg_from_blocks(self.blocks).loops()]
        self._raw: set[str] = set()  # what the present statement may read in spite of a doubt

    def loadvar(self, name: str) -> Any:
        if name not in self._raw:
            self._refuse(cgutils.is_not_null(self.builder, self._doubt(name)))
        return super().loadvar(name)

    def storevar(self, value: Any, name: str, *rest: Any, **options: Any) -> None:
        self._raw = {name}  # Numba reads the old value, to release it
        super().storevar(value, name, *rest, **options)
        self._raw = set()

    def delvar(self, name: str) -> None:
        self._raw = {name}
        super().delvar(name)
        self._raw = set()

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        if any(block is header for header in self._loops):
            slot = self._slot("$turns", _WORD(0))
            self.builder.store(turns := self.builder.add(self.builder.load(slot), _WORD(1)), slot)
            self._refuse(self.builder.icmp_unsigned("==", turns, _WORD(MAX_TURNS)))

    def lower_assign(self, kind: Any, statement: Any) -> Any:
        value, form = statement.value, getattr(statement.value, "op", None)
        doubt = _DOUBT(UNBOUND if form in ("undef", "null") else 0)
        operands = (
            [value.value] if form == "unary" else [value.lhs, value.rhs] if "binop" in str(form) else []
        )
        if isinstance(value, ir.Var):
            self._raw, doubt = {value.name}, self._doubt(value.name)
        if operands and (found := self._operate(value, operands)):
            result, doubt = self.context.cast(self.builder, found[0], types.int64, kind), found[1]
        else:
            self._check_conversions(value, operands)
            result = super().lower_assign(kind, statement)
        self._raw = set()
        self.builder.store(doubt, self._slot(statement.target.name))
        return result

    def _lower_call_RecursiveCall(self, *arguments: Any) -> Any:
        """Count the depth. A call that raises is never counted off, so the count starts again at the limit."""
        builder, name = self.builder, "gamesbook_depth"
        depth = builder.module.globals.get(name) or cgutils.add_global_variable(builder.module, _WORD, name)
        depth.initializer, depth.linkage = _WORD(0), "internal"
        too_deep = builder.icmp_signed(
            ">", builder.atomic_rmw("add", depth, _WORD(1), "monotonic"), _WORD(MAX_DEPTH)
        )
        with cgutils.if_unlikely(builder, too_deep):
            builder.atomic_rmw("xchg", depth, _WORD(0), "monotonic")
        self._refuse(too_deep)
        result = super()._lower_call_RecursiveCall(*arguments)
        builder.atomic_rmw("sub", depth, _WORD(1), "monotonic")
        return result

    def _check_conversions(self, value: Any, operands: list[Any]) -> None:
        """Refuse an integer that a float cannot hold, a float that a word cannot, and ``~True``, which is -2."""
        if operands:
            signature = self.fndesc.calltypes[value]
            if any(isinstance(kind, types.Float) for kind in (*signature.args, signature.return_type)):
                for each in filter(self._is_integer, operands):
                    self._refuse(self._outside(self._word(each), -_EXACT_FLOATS, _EXACT_FLOATS))
            elif value.fn is op.invert and self.typeof(value.value.name) == types.boolean:
                self._refuse(cgutils.true_bit)
        elif getattr(value, "op", None) == "call" and self.fndesc.calltypes[value].return_type == types.int64:
            for each in value.args:
                if self.typeof(each.name) == types.float64:  # as in round(x)
                    self._refuse(self._beyond(self.loadvar(each.name), _EXACT_FLOATS))

    def _operate(self, expression: Any, operands: list[Any]) -> tuple[Any, Any] | None:
        """Return the result and the doubt of arithmetic on integers. For any other operation, return None."""
        function = expression.immutable_fn if expression.op == "inplace_binop" else expression.fn
        kinds, returned = (
            [self.typeof(each.name) for each in operands],
            self.fndesc.calltypes[expression].return_type,
        )
        if not (function in _ARITHMETIC or function in _AS_BINARY) or not isinstance(returned, types.Integer):
            return None
        if kinds[0] == types.uint64 and (function is op.rshift or kinds[-1] == types.uint64):
            if function in (op.lshift, op.rshift):  # in all else, NumPy's uint64 wraps round as Numba's does
                self._refuse(self._outside(self._word(operands[1]), 0, 63))
            return None
        self._raw = {each.name for each in operands}
        words, doubts = [self._word(each) for each in operands], [self._doubt(each.name) for each in operands]
        for i in (i for i, kind in enumerate(kinds) if kind == types.uint64):
            doubts[i] = self._or(doubts[i], cgutils.is_neg_int(self.builder, words[i]))
        if function in _AS_BINARY:
            function, constant = _AS_BINARY[function]
            words, doubts = [_WORD(constant), *words], [_DOUBT(0), *doubts]
        word, doubt = self._arithmetic(function, words, doubts)
        return word, doubt if returned in types.signed_domain else self._or(
            doubt, cgutils.is_neg_int(self.builder, word)
        )

    def _arithmetic(self, function: Any, words: list[Any], doubts: list[Any]) -> tuple[Any, Any]:
        builder, (a, b) = self.builder, words
        doubt = builder.or_(*doubts)

        def cleared(mask: Any, i: int) -> Any:
            unfit = builder.or_(cgutils.is_not_null(builder, doubts[i]), cgutils.is_neg_int(builder, mask))
            return builder.select(unfit, doubt, builder.and_(doubt, _DOUBT(UNBOUND)))

        if function in _OVERFLOWING:
            word, overflow = cgutils.unpack_tuple(builder, getattr(builder, _OVERFLOWING[function])(a, b), 2)
            return word, self._or(doubt, overflow)
        if function in _BITWISE:
            doubt = builder.and_(cleared(a, 0), cleared(b, 1)) if function is op.and_ else doubt
            return getattr(builder, _BITWISE[function])(a, b), doubt
        if function is op.mod:  # by a power of 2, it is a mask
            mask = builder.sub(b, _WORD(1))
            doubt = builder.select(cgutils.is_null(builder, builder.and_(b, mask)), cleared(mask, 1), doubt)
        self._refuse(cgutils.is_not_null(builder, doubts[1] if function is op.lshift else doubt))
        if function in (op.lshift, op.rshift):
            self._refuse(cgutils.is_neg_int(builder, b))
            far = self._outside(b, 0, 63)
            count = builder.select(far, _WORD(63), b)
            if function is op.rshift:
                return builder.ashr(a, count), doubt
            word = builder.select(far, _WORD(0), builder.shl(a, count))
            return word, self._or(doubt, builder.icmp_signed("!=", builder.ashr(word, count), a))
        self._refuse(builder.icmp_signed("==", a, _WORD(-(2**63))))
        word = self.context.get_function(function, types.int64(types.int64, types.int64))(builder, words)
        if function is op.pow:
            self._refuse(self._outside(b, 0, 2**16))  # beyond which Numba raises to a power in floats
            power = builder.module.declare_intrinsic("llvm.pow", [llvm.DoubleType()])
            estimate = builder.call(power, [builder.sitofp(each, llvm.DoubleType()) for each in words])
            doubt = self._or(doubt, self._beyond(estimate, 0.999 * 2**63))
        return word, doubt

    def _refuse(self, condition: Any) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.context.call_conv.return_user_exc(self.builder, ArithmeticError)

    def _slot(self, name: str, first: Any = None) -> Any:
        if name not in self._slots:
            first = first or _DOUBT(0 if name.startswith("$") else UNBOUND)
            with self.builder.goto_entry_block():
                self._slots[name] = self.builder.alloca(first.type)
                self.builder.store(first, self._slots[name])
        return self._slots[name]

    def _doubt(self, name: str) -> Any:
        return self.builder.load(self._slot(name))

    def _is_integer(self, variable: Any) -> bool:
        return isinstance(self.typeof(variable.name), types.Integer)

    def _word(self, variable: Any) -> Any:
        return self.context.cast(
            self.builder, self.loadvar(variable.name), self.typeof(variable.name), types.int64
        )

    def _or(self, doubt: Any, wrapped: Any) -> Any:
        return self.builder.or_(doubt, self.builder.select(wrapped, _DOUBT(WRAPPED), _DOUBT(0)))

    def _outside(self, word: Any, least: int, most: int) -> Any:
        above = self.builder.icmp_signed(">", word, _WORD(most))
        return self.builder.or_(self.builder.icmp_signed("<", word, _WORD(least)), above)

    def _beyond(self, real: Any, limit: float) -> Any:
        size = self.builder.call(self.builder.module.declare_intrinsic("llvm.fabs", [real.type]), [real])
        return self.builder.fcmp_unordered(">=", size, real.type(float(limit)))


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "gamesbook_checked_lowering"
    lowering_class: Any = _CheckedLower


class CheckedCompiler(compiler.CompilerBase):
    """A ``pipeline_class`` for Numba."""

    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        steps = [step for step, _ in pipeline.passes]
        pipeline.passes[steps.index(typed_passes.NativeLowering)] = _Lowering, "lowering, with checks"
        pipeline.finalize()
        return [pipeline]
