"""Makes Python import another commit's copy of a working tree."""

from __future__ import annotations

import importlib.abc
import importlib.machinery
import importlib.util
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType


class CheckoutFinder(importlib.abc.MetaPathFinder):
    """An editable install leads into the working tree, and would mix new code into the old model."""

    def __init__(self, tree: Path, copy: Path) -> None:
        self.tree = tree.resolve()
        self.copy = copy

    def counterpart(self, path: str) -> str:
        """What git does not track, such as a virtual environment, has none and stays as it is."""
        resolved = Path(path).resolve()
        copied = self.copy / resolved.relative_to(self.tree) if resolved.is_relative_to(self.tree) else None
        return str(copied) if copied and copied.exists() else path

    def is_uncommitted(self, module: ModuleType) -> bool:
        return Path(module.__file__).resolve().is_relative_to(self.tree) if module.__file__ else False

    def find_in_tree(self, name: str, path: Sequence[str]) -> importlib.machinery.ModuleSpec | None:
        """A commit holds neither generated files nor the files of submodules."""
        inside = [Path(each).relative_to(self.copy) for each in path if Path(each).is_relative_to(self.copy)]
        return importlib.machinery.PathFinder.find_spec(name, [str(self.tree / each) for each in inside])

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        others = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, others), None)
        if not spec or not spec.origin:
            in_tree = self.find_in_tree(name, sys.path if path is None else path)
            return in_tree if in_tree and (in_tree.origin or not spec) else spec
        if spec.has_location and self.counterpart(spec.origin) != spec.origin:
            return importlib.util.spec_from_file_location(name, self.counterpart(spec.origin))
        return spec


def use_checkout(tree: Path, copy: Path) -> CheckoutFinder:
    finder = CheckoutFinder(tree, copy)
    # The working tree stays behind its copy on the path, for generated files and submodules.
    sys.path[:] = dict.fromkeys(each for entry in sys.path for each in (finder.counterpart(entry), entry))
    sys.meta_path.insert(0, finder)
    return finder
