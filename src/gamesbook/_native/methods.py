"""Let compiled code call the methods of a named tuple."""

# mypy: allow-untyped-calls

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import models, overload_method, register_model, typeof_impl

_INLINED = dict.fromkeys(["forceinline", "no_cfunc_wrapper", "no_cpython_wrapper"], True)
_OPTIONS: dict[str, Any] = {"strict": False, "jit_options": _INLINED}


class _Record(types.NamedUniTuple):
    """A type apart from other named tuples, whose fields the methods would hide."""


register_model(_Record)(models.UniTupleModel)


def compile_methods(owner: type, methods: dict[str, Callable[..., Any]]) -> None:
    """Give compiled code `methods`, by name, on the instances of `owner`, a named tuple of integers.

    They are inlined, so the fields of a constant instance are folded into the machine code.
    """
    typeof_impl.register(owner)(lambda value, _: _Record(types.int64, len(value), owner))
    for name, method in methods.items():
        overload_method(_Record, name, **_OPTIONS)(_chooser(owner, method))


def _chooser(owner: type, method: Callable[..., Any]) -> Callable[..., Any]:
    def choose(record: Any, *_: Any, **__: Any) -> Any:
        return method if record.instance_class is owner else None

    choose.__wrapped__ = method  # type: ignore[attr-defined]  # Numba reads the signature through this
    return choose
