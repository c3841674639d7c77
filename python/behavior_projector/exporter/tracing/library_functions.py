"""Which functions of Python and of tg-model traced code may really call. Any other is not run."""

from __future__ import annotations

import builtins
import collections
import contextlib
import copy
import dataclasses
import datetime
import functools
import itertools
import math
import operator
import re
import statistics
import types
import typing
from decimal import Decimal
from fractions import Fraction
from typing import Any


def members(module: Any, names: str = "") -> set[Any]:
    public = [name for name, each in vars(module).items() if callable(each) and not name.startswith("_")]
    return {getattr(module, name) for name in names.split() or public}


# They only move values about, or use their operators, so they work on stand-ins.
TRANSPARENT = {
    *members(builtins, "abs all any bool dict enumerate filter frozenset iter len list map next object reversed round"),
    *members(builtins, "set slice sorted sum super tuple zip property staticmethod classmethod"),
    *members(operator, "abs add and_ eq floordiv ge gt le lt mod mul ne neg not_ or_ pos pow sub truediv truth xor"),
    *members(itertools),
    *members(functools, "partial reduce wraps"),
    *members(math, "ceil floor prod trunc"),
    *members(contextlib, "closing contextmanager nullcontext ExitStack"),
    *members(dataclasses, "dataclass field fields replace"),
    *members(collections, "deque namedtuple OrderedDict defaultdict Counter"),
    *members(operator, "attrgetter itemgetter"),
    *(statistics.median, types.SimpleNamespace, types.MappingProxyType, typing.cast),
}
# They work on stand-ins inside what they are given.
COPYING = {dataclasses.asdict, dataclasses.astuple, copy.copy, copy.deepcopy, vars}
# They are run on real values only.
PURE = {
    *members(builtins, "ascii bin bytes callable chr complex divmod float format hex int oct ord pow range repr str"),
    *members(math),
    *members(statistics, "fmean mean pstdev pvariance stdev variance"),
    *members(re, "compile escape findall fullmatch match search split"),
    *(Decimal, Fraction, datetime.timedelta, datetime.date, datetime.time, datetime.datetime),
    *COPYING,
}
FORMATTING = {str, repr, ascii, format}
TAKES_ANY_KEYWORD = {dict, collections.OrderedDict, types.SimpleNamespace, dataclasses.replace}

# By function, the positions of the arguments that it calls.
CALLS_ARGUMENT: dict[Any, int] = {
    **dict.fromkeys({*members(builtins, "map filter"), functools.reduce, collections.defaultdict}, 0),
    **dict.fromkeys((itertools.starmap, itertools.takewhile, itertools.dropwhile, itertools.filterfalse), 0),
    **dict.fromkeys((itertools.accumulate, itertools.groupby), 1),
}

VALUE_CLASSES: tuple[Any, ...] = (
    str,
    bytes,
    int,
    float,
    Fraction,
    Decimal,
    range,
    re.Pattern,
    re.Match,
    datetime.timedelta,
)
READING_METHODS = {
    *(
        "get",
        "keys",
        "values",
        "items",
        "index",
        "count",
        "copy",
        "most_common",
        "total",
        "__contains__",
        "__getitem__",
    ),
    *("union", "intersection", "difference", "symmetric_difference", "issubset", "issuperset", "isdisjoint", "__len__"),
}
CONTAINER_METHODS = {name for cls in (dict, list, set, str, collections.deque) for name in dir(cls)}
RAISING_METHODS = ("pop", "popleft", "popitem", "remove", "index")

# By the first name of their module, calls that neither raise nor change what they are given.
QUIET_MODULES = ("logging", "_logging", "warnings", "_warnings", "time", "pprint", "uuid", "loguru", "structlog")
QUIET_NAMES: tuple[str, ...] = (
    "print",
    "debug",
    "info",
    "warning",
    "error",
    "exception",
    "critical",
    "log",
    "now",
    "utcnow",
    "today",
)
QUIET_NAMES += ("id", "hash", "random", "uniform", "gauss", "isoformat", "strftime", "total_seconds")
QUIET_NAMES += ("getChild", "isEnabledFor", "getEffectiveLevel", "allocate_lock", "RLock")
FILE_WORDS = re.compile("open|read|load|exists|glob|listdir|is_?file|connect|parse|fromfile|genfromtxt|stat$")
