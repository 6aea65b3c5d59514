"""A pointer to machine code that calls Python, for kernels that know a function only by its address.

A ctypes callback would do, but for Ctrl-C: if that lands before the callback's ``try``, ctypes prints it and
hands the kernel an arbitrary number.
"""

# mypy: allow-untyped-calls

import ctypes
import itertools
import weakref
from collections.abc import Callable
from typing import Any

from llvmlite import binding  # type: ignore[import-untyped]
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

Step = Callable[[int, int, int, int], int]

STEP = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int64, ctypes.c_int64)

_CODE = """
@format = private constant [5 x i8] c"LLLL\\00"
declare i32 @PyGILState_Ensure()
declare void @PyGILState_Release(i32)
declare i8* @PyObject_CallFunction(i8*, i8*, ...)
declare i64 @PyLong_AsLongLong(i8*)
declare void @Py_DecRef(i8*)
declare void @PyErr_Clear()
declare void @PyErr_SetInterrupt()

define i64 @{name}(i64 %source, i64 %target, i64 %a, i64 %b) {{
entry:
  %slots = inttoptr i64 {slots} to [4 x i64]*
  %all = load [4 x i64], [4 x i64]* %slots
  %first = extractvalue [4 x i64] %all, 0
  %failed = extractvalue [4 x i64] %all, 1
  %none = icmp eq i64 %first, 0
  br i1 %none, label %python, label %native
native:
  %code = inttoptr i64 %first to i64 (i64, i64, i64, i64)*
  %quick = call i64 %code(i64 %source, i64 %target, i64 %a, i64 %b)
  %again = icmp eq i64 %quick, %failed
  br i1 %again, label %python, label %done
done:
  ret i64 %quick
python:
  %lock = call i32 @PyGILState_Ensure()
  %id = extractvalue [4 x i64] %all, 2
  %function = inttoptr i64 %id to i8*
  %format = bitcast [5 x i8]* @format to i8*
  %object = call i8* (i8*, i8*, ...) @PyObject_CallFunction(
      i8* %function, i8* %format, i64 %source, i64 %target, i64 %a, i64 %b)
  %raised = icmp eq i8* %object, null
  br i1 %raised, label %interrupted, label %returned
returned:
  %slow = call i64 @PyLong_AsLongLong(i8* %object)
  call void @Py_DecRef(i8* %object)
  call void @PyGILState_Release(i32 %lock)
  ret i64 %slow
interrupted:
  call void @PyErr_Clear()
  call void @PyErr_SetInterrupt()
  call void @PyGILState_Release(i32 %lock)
  %stopped = extractvalue [4 x i64] %all, 3
  %header = inttoptr i64 %target to i64*
  store i64 %stopped, i64* %header
  ret i64 %stopped
}}
"""

_numbers = itertools.count()
_made: list[Any] = []  # machine code is never freed, so it is used again
_spare: list[tuple[int, Any]] = []


def callback(function: Step, stopped: int, first: int = 0, failed: int = 0) -> Any:
    """Return a STEP that calls `function`. With the address of a `first` STEP, it does so only if that has `failed`.

    If Ctrl-C escapes from `function`, it is raised again in the next Python to run. Meanwhile the STEP returns
    `stopped`, and writes that at the address in its second argument. `function` must catch all else.
    """
    try:
        address, slots = _spare.pop()
    except IndexError:
        address, slots = _assemble()
    slots[:] = first, failed, id(function), stopped
    pointer: Any = STEP(address)
    pointer.function = function
    weakref.finalize(pointer, _spare.append, (address, slots))
    return pointer


@global_compiler_lock  # type: ignore[untyped-decorator]
def _assemble() -> tuple[int, Any]:
    name, slots = f"gamesbook_callback_{next(_numbers)}", (ctypes.c_int64 * 4)()
    library = cpu_target.target_context.codegen().create_library(name)
    library.add_llvm_module(binding.parse_assembly(_CODE.format(name=name, slots=ctypes.addressof(slots))))
    _made.append(library)
    return library.get_pointer_to_function(name), slots
