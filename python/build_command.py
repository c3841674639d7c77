"""Puts the built command, and the npm packages that it needs, into the wheel."""

import runpy
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PYTHON = Path(__file__).resolve().parent
ROOT = PYTHON.parent


class CommandHook(BuildHookInterface):  # type: ignore[type-arg]
    """Builds in the repository, as `npm start` does, and stages the rest outside it."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        node = runpy.run_path(str(PYTHON / "behavior_projector" / "command.py"))["node_or_exit"]()
        subprocess.run([node, ROOT / "scripts" / "ensure.mjs", "build"], check=True)
        self.staged = Path(tempfile.mkdtemp(prefix="behavior-projector-"))
        for name in ("dist", "examples"):
            shutil.copytree(ROOT / name, self.staged / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("package.json", "package-lock.json"):
            shutil.copy(ROOT / name, self.staged)
        npm = shutil.which("npm") or "npm"
        flags = ["--omit=dev", "--ignore-scripts", "--no-bin-links", "--no-audit", "--no-fund", "--prefer-offline"]
        subprocess.run([npm, "ci", *flags], cwd=self.staged, check=True)
        for unread in [*self.staged.rglob("*.map"), *self.staged.rglob("*.d.ts")]:
            unread.unlink()
        build_data["force_include"][str(self.staged)] = "behavior_projector/built"
        # The reader of TypeScript machines has a program for one platform.
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.staged)
