"""The syntax tree of a function that is already loaded, from a file or from a notebook's cell."""

import __future__

import ast
import linecache
from collections.abc import Iterator
from types import CodeType, FunctionType


def definition(function: FunctionType) -> ast.FunctionDef | ast.Lambda | None:
    """Return the definition of `function`, or None if its source is gone or has changed since it was loaded."""
    code = function.__code__
    linecache.checkcache(code.co_filename)
    try:
        module = ast.parse("".join(linecache.getlines(code.co_filename)))
        around = [each for each in module.body if _first_line(each) <= code.co_firstlineno][-1:]
        # A notebook compiles a statement at a time, which can give other bytecode than the whole.
        if not any(code in _compiled(part, code) for part in (module, ast.Module(around, []))):
            return None
    except SyntaxError:
        return None
    kind = ast.Lambda if code.co_name == "<lambda>" else ast.FunctionDef
    found = [
        node
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and type(node) is kind
        and _first_line(node) == code.co_firstlineno
    ]
    if len(found) > 1:  # lambdas that share a line
        spans = set(code.co_positions())
        found = [node for node in found if isinstance(node, ast.Lambda) and _span(node.body) in spans]
    return found[0] if len(found) == 1 else None


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def _span(node: ast.expr) -> tuple[int | None, ...]:
    return node.lineno, node.end_lineno, node.col_offset, node.end_col_offset


def _compiled(module: ast.Module, like: CodeType) -> Iterator[CodeType]:
    """Yield the code of every function in `module`."""
    flags = like.co_flags & __future__.annotations.compiler_flag
    pending = [compile(module, like.co_filename, "exec", flags, dont_inherit=True)]
    for code in pending:
        pending += [each for each in code.co_consts if isinstance(each, CodeType)]
        yield code
