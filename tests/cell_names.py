"""Which variables some code reads and sets."""

import ast
import symtable


def names_read(node):
    """Return the outside variables that some code reads, leaving out the arguments and loop variables of its own."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    read = set().union(*map(names_read, ast.iter_child_nodes(node)))
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        return read - {each.arg for each in node.args.args} | names_read(node.args)
    if loops := getattr(node, "generators", None):
        return read - names_set([loop.target for loop in loops]) | names_read(loops[0].iter)
    return read


def names_set(targets):
    names = [node for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def flow(source):
    """Return the global names that a cell needs from earlier cells, and those that it sets."""
    needed, made = set(), set()
    for statement in ast.parse(source).body:
        table = symtable.symtable(ast.unparse(statement), "cell", "exec")
        sets = {each.get_name() for each in table.get_symbols() if each.is_assigned() or each.is_imported()}
        is_block = hasattr(statement, "body")  # a loop or a function may read what it has just set
        needed |= _globals_read(table) - made - (sets if is_block else set())
        made |= sets
    return needed, made


def _globals_read(table):
    own = {each.get_name() for each in table.get_symbols() if each.is_referenced() and each.is_global()}
    return own.union(*map(_globals_read, table.get_children()))
