"""Reads the functions that an effect calls."""

from __future__ import annotations

import abc
import ast
import functools
import inspect
import sys
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any

from .values import RUN_CONTEXT, SPREAD, UNKNOWN, Closure, Names, Partial, closure_of, contents_of, either, written
from .walk_expressions import ExpressionWalker

MOST_CALLS = 5000
STANDARD_LIBRARY = (*sys.stdlib_module_names, "tg_model")


class CallFollower(ExpressionWalker):
    """Follows each call into its function's source, up to tg-model's own."""

    @abc.abstractmethod
    def call_runtime(self, callee: Any, positional: list[Any], keywords: Names) -> None: ...

    def call(self, callee: Any, positional: list[Any], keywords: Names, name: str) -> Any:
        self.calls += 1
        if self.calls > MOST_CALLS:
            self.give_up(f"makes more than {MOST_CALLS} calls")
            return UNKNOWN
        if isinstance(callee, (functools.partial, Partial)):
            fix: Callable[[Any], Any] = written if isinstance(callee, functools.partial) else lambda value: value
            fixed = {key: fix(value) for key, value in callee.keywords.items()}
            return self.call(callee.func, [*map(fix, callee.args), *positional], fixed | keywords, name)
        if isinstance(callee, MethodType):
            return self.call(callee.__func__, [callee.__self__, *positional], keywords, name)
        if isinstance(callee, Closure):
            return self.enter(callee, positional, keywords)
        if callee is functools.partial and positional:
            return Partial(positional[0], positional[1:], keywords)
        if callee is getattr and len(positional) == 2 and isinstance(positional[1], str):
            return self.member(*positional)

        # A built-in method, such as a list's `append`, has no module. It may keep what it is given.
        module = getattr(callee, "__module__", "") or "" if inspect.isroutine(callee) or inspect.isclass(callee) else ""
        if module == "tg_model.execution.behavior" and inspect.isfunction(callee):
            self.call_runtime(callee, positional, keywords)
            return UNKNOWN
        given = list(contents_of([*positional, *keywords.values()]))
        has_context = any(value is RUN_CONTEXT for value in given)
        is_standard = module.partition(".")[0] in STANDARD_LIBRARY
        if isinstance(callee, FunctionType) and not is_standard:
            is_installed = "site-packages" in callee.__code__.co_filename
            if (has_context or not is_installed) and (closure := closure_of(callee)):
                return self.enter(closure, positional, keywords)
        elif not module and isinstance(method := self.member(callee, "__call__"), MethodType):
            return self.call(method, positional, keywords, name)

        if has_context and not is_standard:
            self.give_up(f"passes the run context to {name}, which cannot be read")
        return self.lose_sight_of(given, (Closure, Partial, FunctionType, MethodType, functools.partial))

    def enter(self, closure: Closure, positional: list[Any], keywords: Names) -> Any:
        node = closure.node
        if node in self.stack:
            self.is_recursive = True
            return UNKNOWN
        args = node.args
        ordered = [arg.arg for arg in args.posonlyargs + args.args]
        named = ordered + [arg.arg for arg in args.kwonlyargs]
        given = dict(zip(ordered, positional, strict=False)) | keywords
        defaults = dict.fromkeys(named, either(UNKNOWN, keywords[SPREAD])) if SPREAD in keywords else closure.defaults
        names = closure.names | {name: given.get(name, defaults.get(name, UNKNOWN)) for name in named}
        if args.vararg:
            names[args.vararg.arg] = UNKNOWN if SPREAD in keywords else tuple(positional[len(ordered) :])
        if args.kwarg:
            names[args.kwarg.arg] = {name: value for name, value in keywords.items() if name not in named}

        outer = (self.names, self.returned, self.is_conditional)
        # Calling a generator or a coroutine does not run it yet.
        is_lazy = any(isinstance(each, (ast.Yield, ast.YieldFrom, ast.AsyncFunctionDef)) for each in ast.walk(node))
        self.is_conditional = self.is_maybe or is_lazy
        self.names = names
        self.returned = []
        self.stack.append(node)
        self.visit_all([ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body)
        self.stack.pop()
        result = either(*self.returned) if self.returned and not is_lazy else UNKNOWN
        self.names, self.returned, self.is_conditional = outer
        return result
