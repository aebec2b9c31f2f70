"""A line that worked only on the student's computer costs that line, not the rest of its cell.

This runs in the student's process. A mistake in the code itself stops the cell, as it did for them.
"""

import ast
import builtins
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython.core.error import StdinNotImplementedError, UsageError

# Their files and network, their packages, their keyboard, and the magics of their extensions.
_THEIRS_ALONE = (OSError, ImportError, StdinNotImplementedError, UsageError)
_GUARD = "_oddslab_guard"


def carry_on_after_local_errors(shell: Any) -> None:
    never_made: set[str | None] = set()

    @contextmanager
    def guard(*names: str) -> Iterator[None]:
        try:
            yield
        except (*_THEIRS_ALONE, NameError) as error:
            if isinstance(error, NameError) and error.name not in never_made:
                raise
            never_made.update(names)
            shell.showtraceback()

    setattr(builtins, _GUARD, guard)
    shell.ast_transformers += [_CallTheBuiltin(shell), _GuardEachStatement()]


class _CallTheBuiltin(ast.NodeTransformer):
    """A cell with `len = 5` in it may have been run after the cells below it that call `len`."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell

    def visit_Call(self, call: ast.Call) -> ast.AST:
        name = getattr(call.func, "id", "")
        if hasattr(builtins, name) and not callable(self._shell.user_ns.get(name, callable)):
            module = ast.Call(ast.Name("__import__", ast.Load()), [ast.Constant("builtins")], [])
            call.func = ast.copy_location(ast.Attribute(module, name, ast.Load()), call.func)
        return self.generic_visit(call)


class _GuardEachStatement(ast.NodeTransformer):
    def visit_Module(self, cell: ast.Module) -> ast.Module:
        # A last expression is left bare, so that its value is shown.
        guarded = len(cell.body) - any(isinstance(last, ast.Expr) for last in cell.body[-1:])
        cell.body[:guarded] = map(_guarded, cell.body[:guarded])
        return cell


def _guarded(statement: ast.stmt) -> ast.stmt:
    if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
        return statement
    names: list[ast.expr] = [ast.Constant(name) for name in _names_made(statement)]
    call = ast.Call(ast.Name(_GUARD, ast.Load()), names, [])
    return ast.copy_location(ast.With([ast.withitem(call)], [statement]), statement)


def _names_made(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
