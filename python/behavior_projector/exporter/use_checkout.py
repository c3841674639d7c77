"""Makes Python read another commit's version of a working tree.

The command line keeps a copy of that commit, and writes a file into it when it is asked to. See `answer-requests.ts`.
"""

from __future__ import annotations

import builtins
import contextlib
import functools
import importlib.abc
import importlib.machinery
import importlib.metadata
import importlib.util
import io
import json
import os
import sys
import sysconfig
import threading
import urllib.parse
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from .errors import PACKAGE_FOLDER

# What lies here is the same for both versions.
SHARED = (
    *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib", "purelib", "platlib")),
    os.path.dirname(os.path.dirname(PACKAGE_FOLDER)) + os.sep,
)
SITES = {sysconfig.get_path(name) for name in ("purelib", "platlib")}
SUFFIXES = [".py", *importlib.machinery.EXTENSION_SUFFIXES]

# Audit events come however a function was reached, but they cannot change its path, and `stat` has none.
AUDITED = {
    "open": "read",
    "ctypes.dlopen": "read",
    "sqlite3.connect": "read",
    "os.listdir": "list",
    "os.scandir": "list",
}
STARTS_A_PROGRAM = {"os.exec", "os.posix_spawn", "os.spawn", "os.system", "subprocess.Popen"}
WRAPPED = {
    builtins: ["open"],
    io: ["open", "open_code"],
    # Python's own loaders read through this.
    importlib.import_module("_io"): ["open_code"],
    os: ["access", "chdir", "listdir", "lstat", "open", "readlink", "scandir", "stat"],
    os.path: ["exists", "isdir", "isfile"],
}


class Checkout(importlib.abc.MetaPathFinder):
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.answers: dict[str, str] = {}
        self.lock = threading.Lock()
        self.is_finding = False
        # Such a link, as `flit install --symlink` makes, may lead into the working tree.
        installed = [each for site in SITES for each in Path(site).glob("*")]
        self.links = {str(each): os.path.realpath(each) for each in installed if each.is_symlink()}
        sys.meta_path.insert(0, self)

    def ask(self, how: str, path: str, *more: Any) -> str:
        """The path to use in the place of this one, once the copy has what it names."""
        whole = os.path.abspath(path)
        for link, real in self.links.items():
            if (whole + os.sep).startswith(link + os.sep):
                whole = real + whole.removeprefix(link)
        if (whole + os.sep).startswith(SHARED) and how != "committed":
            return path
        line = json.dumps([how, whole, *more]) + "\n"
        with self.lock:
            if line not in self.answers:
                os.write(self.descriptor, line.encode())
                answer = b""
                while not answer.endswith(b"\n"):
                    answer += os.read(self.descriptor, 1 << 16) or sys.exit(1)
                self.answers[line] = json.loads(answer)
        return path if self.answers[line] == whole else self.answers[line]

    def is_uncommitted(self, module: ModuleType) -> bool:
        return not self.ask("committed", module.__file__) if module.__file__ else False

    def name_installed_copies(self) -> None:
        """`pip install .` copies the working tree's files, so both versions run the same ones."""
        for file in [file for site in SITES for file in Path(site).glob("*.dist-info/direct_url.json")]:
            origin = json.loads(file.read_bytes())
            url = urllib.parse.urlsplit(origin["url"])
            if url.scheme != "file" or origin.get("dir_info", {}).get("editable"):
                continue
            package = importlib.metadata.PathDistribution(file.parent)
            modules = {each.parts[0].removesuffix(".py") for each in package.files or ()} - {"behavior_projector"}
            if not modules.isdisjoint(sys.modules):
                from urllib.request import url2pathname

                self.ask("copied", url2pathname(url.path), package.name)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        """`PYTHONPATH` or an editable install leads into the working tree, which has the new code."""
        folders = [self.ask("read", each) if isinstance(each, str) else each for each in path or sys.path]
        if not path:
            sys.path[:] = folders
        for folder in folders:
            if isinstance(folder, str) and not (folder + os.sep).startswith(SHARED):
                self.ask("module", os.path.join(folder, name.rpartition(".")[2]), SUFFIXES)
                # Its finder remembers what the folder held.
                sys.path_importer_cache.pop(folder or os.getcwd(), None)
        was_finding = self.is_finding
        self.is_finding = True
        try:
            others = [each for each in sys.meta_path if each is not self and hasattr(each, "find_spec")]
            spec = next(filter(None, (each.find_spec(name, path and folders, target) for each in others)), None)
        finally:
            self.is_finding = was_finding
        if not spec or not spec.origin or not spec.has_location:
            return spec
        origin = self.ask("read", spec.origin)
        if origin == spec.origin:
            return spec
        if not os.path.isfile(origin):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return importlib.util.spec_from_file_location(name, origin)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in STARTS_A_PROGRAM:
            self.ask("program", ".")
        elif event in AUDITED and not (self.is_finding and AUDITED[event] == "list"):
            path = text_of(arguments[0] or ".")
            if path is not None and self.ask(AUDITED[event], path) != path:
                raise PermissionError(f"The old version may not read {path} from the working tree.")

    def redirected(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            path = text_of(arguments[0]) if arguments and keywords.get("dir_fd") is None else None
            answer = None if path is None else self.ask("read", path)
            return function(*(arguments if answer == path else (answer, *arguments[1:])), **keywords)

        return call

    @contextlib.contextmanager
    def watching_files(self) -> Iterator[None]:
        """Covers the files that the model reads while it is built."""
        sys.addaudithook(self.audit)
        wrappers = {}
        for module, names in WRAPPED.items():
            for name in names:
                setattr(module, name, wrapper := self.redirected(getattr(module, name)))
                wrappers[id(wrapper)] = wrapper
        try:
            yield
        finally:
            # Also where a module has imported one by name, since its code would get another digest in this version.
            for loaded in list(sys.modules.values()):
                variables = vars(loaded) if isinstance(loaded, ModuleType) else {}
                for name, value in list(variables.items()):
                    if id(value) in wrappers:
                        variables[name] = value.__wrapped__


def text_of(path: object) -> str | None:
    """Nothing for a file's descriptor."""
    return os.fsdecode(path) if isinstance(path, str | bytes | os.PathLike) else None
