"""Rewrite everyday Python as the loops that Numba compiles well.

Each comprehension, reduction and inner function becomes a function of its own, which is passed the variables
that it uses. The result is meant to be equivalent, but is not sure to be: compare it with the original.
"""

import ast
from collections.abc import Callable
from copy import deepcopy
from numbers import Real
from types import FunctionType, ModuleType
from typing import Any

from gamesbook._native.freezing import is_own, references
from gamesbook._native.rows import as_row, room_for, tuple_at
from gamesbook._native.sources import definition

# What comes before a loop, what it does with each `_item`, and what comes after. Names in braces are filled in.
_EXTREME = (
    "_found = False; _best = _top = 0",
    "_key = {key}\nif not _found or _key {beats} _top: _found = True; _best = _item; _top = _key",
    "if not _found: {otherwise}\nreturn _best",
)
_LOOPS = {
    "sum": ("_total = {start}", "_total += _item", "return _total"),
    "len": ("_total = 0", "_total += 1", "return _total"),
    "any": ("", "if _item: return True", "return False"),
    "all": ("", "if not _item: return False", "return True"),
    "max": _EXTREME,
    "min": _EXTREME,
    "list": ("_items = []", "_items.append(_item)", "return _items"),
    "tuple": (
        "_count = 0",
        "assert _count < {length}\n_room = _room_for(_item, {length}); _room[_count] = _item; _count += 1",
        "assert _count == {length}\nreturn _as_row(_tuple_at(_room, {length}))",
    ),
}
_OPTIONS = {"sum": {"start"}, "max": {"key", "default"}, "min": {"key", "default"}}
_Comprehension = ast.GeneratorExp | ast.ListComp


def rewritten(function: Callable[..., Any], length: int | None) -> Any:
    """Return a copy of `function` and of its helpers, each rewritten if its source can be found.

    With a `length`, a comprehension without a condition is taken to have that many items, and becomes a tuple,
    which needs no memory. The copy raises AssertionError where that is wrong.
    """
    copies: dict[FunctionType, Any] = {}

    def copy(value: Any) -> Any:
        value = getattr(value, "py_func", value)
        if type(value) in (list, tuple) and {type(item) for item in value} == {int, float}:
            return tuple(map(float, value))  # only a tuple of one type can be indexed by a variable
        if not is_own(value):
            return value
        if isinstance(value, ModuleType):  # `references` has left in it only what is used
            module = ModuleType(
                f"{value.__name__}_rewritten"
            )  # a known name would be pickled as the original
            vars(module).update({name: copy(item) for name, item in vars(value).items() if name[:2] != "__"})
            return module
        if value not in copies:
            copies[value] = value
            if node := definition(value):
                names = references(value)
                space = {
                    "__name__": __name__,
                    "_room_for": room_for,
                    "_tuple_at": tuple_at,
                    "_as_row": as_row,
                }
                copies[value] = _define(node, value, _Rewriter(names, length), space)
                space |= {name: copy(item) for name, item in names.items()}
        return copies[value]

    return copy(function)


def _define(
    node: ast.FunctionDef | ast.Lambda, original: FunctionType, rewriter: "_Rewriter", space: dict[str, Any]
) -> FunctionType:
    """Define the rewritten function in `space`, with the default arguments of the `original`."""
    parameters = [each.arg for each in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)]
    if node.args.vararg or node.args.kwarg:
        return original
    name = rewriter.lift(", ".join(parameters), _body(node))
    exec(compile(ast.unparse(ast.Module(rewriter.lifted, [])), "<rewritten>", "exec"), space)
    function: FunctionType = space[name]
    function.__defaults__ = (*(original.__defaults__ or ()), *(original.__kwdefaults__ or {}).values())
    return function


class _Rewriter(ast.NodeTransformer):
    """Collects in `lifted` the functions that replace one function."""

    def __init__(self, outside: dict[str, Any], length: int | None) -> None:
        self.outside, self.length = outside, length
        self.lifted: list[ast.stmt] = []
        self.variables: set[str] = set()  # of the function that is being rewritten

    def lift(self, parameters: str, body: list[ast.stmt]) -> str:
        """Add a function, and return its name."""
        function: Any = ast.parse(f"def _lifted_{len(self.lifted)}({parameters}): pass").body[0]
        self.lifted.append(function)
        outer, self.variables = self.variables, {each.arg for each in function.args.args} | _assigned(body)
        function.body = [self.visit(each) for each in _fused(self._without_inner_functions(body))]
        self.variables = outer
        return str(function.name)

    def _without_inner_functions(self, body: list[ast.stmt]) -> list[ast.stmt]:
        kept = []
        for statement in body:
            match statement:
                case (ast.FunctionDef(name=name, decorator_list=[]) as inner) | ast.Assign(
                    [ast.Name(name)], ast.Lambda() as inner
                ):
                    for each in inner.args.args:
                        each.annotation = None
                    shared = sorted(_free([inner]) & self.variables)
                    lifted = self.lift(", ".join([*shared, ast.unparse(inner.args)]), _body(inner))
                    self.variables.discard(name)
                    for call in (node for each in body for node in ast.walk(each)):
                        if isinstance(call, ast.Call) and getattr(call.func, "id", None) == name:
                            call.func, call.args = ast.Name(lifted), [*map(ast.Name, shared), *call.args]
                case _:
                    kept.append(statement)
        return kept

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = getattr(node.func, "id", "")
        name = "" if name in self.variables or name in self.outside else name
        options = {each.arg or "": each.value for each in node.keywords}
        match node:
            case ast.Call(ast.Attribute(items, "count"), [wanted], []):
                counted = f"sum(_each == ({ast.unparse(wanted)}) for _each in ({ast.unparse(items)}))"
                return self._expression(counted)
            case ast.Call(args=[items]) if name in ("list", "tuple") and isinstance(items, _Comprehension):
                return self.visit_ListComp(items)
            case ast.Call(args=[items]) if name in ("list", "tuple"):
                return self._expression(f"[_each for _each in ({ast.unparse(items)})]")
            case ast.Call(args=[items]) if (
                name in _LOOPS
                and set(options) <= _OPTIONS.get(name, set())
                and not isinstance(getattr(items, "elt", items), ast.Tuple | ast.Starred)
                and (name != "len" or isinstance(items, ast.ListComp))
            ):
                return self._reduction(name, items, options)
        if name == "zip":
            node.keywords = []  # strict
        return self.generic_visit(node)

    def visit_ListComp(self, node: _Comprehension) -> ast.AST:
        first, *others = node.generators
        if self.length is None or first.ifs or others or _positions(first.iter):
            return self._loop("list", node, [])
        length = len(first.iter.elts) if isinstance(first.iter, ast.Tuple | ast.List) else self.length
        return self._loop("tuple", node, [], length=str(length))

    visit_GeneratorExp = visit_ListComp

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        name = getattr(node.value, "id", "")
        table = None if name in self.variables else self.outside.get(name)
        if type(table) is dict and all(isinstance(each, Real) for pair in table.items() for each in pair):
            cases = "".join(f"if _key == {key}: return {value}\n" for key, value in table.items())
            lookup = self.lift("_key", ast.parse(f"{cases}raise KeyError").body)
            return ast.Call(ast.Name(lookup), [self.visit(node.slice)], [])
        if _positions(node) and isinstance(node.ctx, ast.Load):
            return self._expression(f"[_each for _each in {ast.unparse(node)}]")
        return self.generic_visit(node)

    def _reduction(self, name: str, items: ast.expr, options: dict[str, ast.expr]) -> ast.AST:
        text = {option: ast.unparse(value) for option, value in options.items()}
        loop: Any = items
        if not isinstance(items, _Comprehension):
            loop = ast.parse(f"(_each for _each in ({ast.unparse(items)}))", mode="eval").body
        return self._loop(
            name,
            loop,
            list(options.values()),
            start=text.get("start", "0"),
            key=f"({text['key']})(_item)" if "key" in text else "_item",
            beats=">" if name == "max" else "<",
            otherwise=f"return {text['default']}" if "default" in text else "raise ValueError",
        )

    def _loop(self, kind: str, node: _Comprehension, options: list[ast.expr], **words: str) -> ast.AST:
        """Return a call of a new function that runs through the comprehension `node`."""
        before, each, after = (ast.parse(part.format(**words)).body for part in _LOOPS[kind])
        body = [*ast.parse(f"_item = ({ast.unparse(node.elt)})").body, *each]
        for clause in reversed(node.generators):
            for condition in reversed(clause.ifs):
                body = [ast.If(condition, body, [])]
            target, items = clause.target, clause.iter
            if isinstance(items, ast.Subscript) and (positions := _positions(items)):
                body = [*ast.parse(f"{ast.unparse(target)} = ({ast.unparse(items.value)})[_at]").body, *body]
                target, items = ast.Name("_at", ast.Store()), positions
            body = [ast.For(target, items, body, [], lineno=0)]
        shared = ", ".join(sorted(_free([node, *options]) & self.variables))
        return ast.parse(f"{self.lift(shared, [*before, *body, *after])}({shared})", mode="eval").body

    def _expression(self, text: str) -> ast.AST:
        visited: ast.AST = self.visit(ast.parse(text, mode="eval").body)
        return visited


def _fused(body: list[ast.stmt]) -> list[ast.stmt]:
    """Move each filtered list that is only added up, or the like, into those calls, where it needs no memory."""
    nodes = [node for statement in body for node in ast.walk(statement)]
    kept = []
    for statement in body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.ListComp() as items) | ast.AnnAssign(
                ast.Name(name), _, ast.ListComp() as items
            ) if items.generators[0].ifs:
                calls = [
                    node
                    for node in nodes
                    if isinstance(node, ast.Call)
                    and getattr(node.func, "id", None) in _LOOPS.keys() - {"list", "tuple"}
                    and [getattr(each, "id", None) for each in node.args] == [name]
                ]
                uses = sum(isinstance(node, ast.Name) and node.id == name for node in nodes)
                rebound = {each.id for each in nodes if isinstance(each, ast.Name) and _assigned([each])}
                if uses == len(calls) + 1 and not _free([items]) & rebound:
                    for call in calls:
                        call.args = [deepcopy(items)]
                    continue
        kept.append(statement)
    return kept


def _positions(node: ast.expr) -> ast.expr | None:
    """Return the range that `node` covers, if it is a slice with variable ends, which Numba cannot take of a tuple."""
    if not (
        isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice) and _mentioned([node.slice])
    ):
        return None
    ends = (node.slice.lower, node.slice.upper, node.slice.step)
    listed = ", ".join(ast.unparse(end) if end else "None" for end in ends)
    return ast.parse(f"range(*slice({listed}).indices(len({ast.unparse(node.value)})))", mode="eval").body


def _body(node: ast.FunctionDef | ast.Lambda) -> list[ast.stmt]:
    return node.body if isinstance(node, ast.FunctionDef) else [ast.Return(node.body)]


def _mentioned(nodes: list[Any]) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}


def _free(nodes: list[Any]) -> set[str]:
    """Return the names that `nodes` take from the function around them."""
    free = set()
    for node in nodes:
        inside = {node.id} if isinstance(node, ast.Name) else _free(list(ast.iter_child_nodes(node)))
        if isinstance(node, _Comprehension):
            inside -= _mentioned([clause.target for clause in node.generators])
            inside |= _free([node.generators[0].iter])
        elif isinstance(node, ast.Lambda | ast.FunctionDef):
            inside -= {each.arg for each in node.args.args} | _assigned(_body(node))
        free |= inside
    return free


def _assigned(nodes: list[Any]) -> set[str]:
    """Return the names that `nodes` assign in their own function."""
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(getattr(node, "ctx", None), ast.Store):
            names.add(node.id)
        elif not isinstance(node, _Comprehension | ast.Lambda | ast.FunctionDef):
            names |= _assigned(list(ast.iter_child_nodes(node)))
    return names
