"""Runs the built command with the Node that is on the PATH. The build uses this file alone, so it imports no other."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

OLDEST_NODE = (20, 20)
MAIN = Path(__file__).resolve().parent / "built" / "dist" / "cli" / "main.js"
SETUP_IS_WRONG = 2


class NodeError(RuntimeError):
    """Node is missing, or too old."""


def find_node() -> str:
    node = shutil.which("node")
    version = subprocess.run([node, "--version"], capture_output=True, text=True).stdout.strip() if node else ""
    if node and tuple(map(int, re.findall(r"\d+", version)[:2])) >= OLDEST_NODE:
        return node
    found = f"{node} is {version or 'of no known version'}" if node else "there is none on the PATH"
    raise NodeError(
        f"behavior-projector needs Node {'.'.join(map(str, OLDEST_NODE))} or later, and {found}: "
        "get it from https://nodejs.org, or with `conda install -c conda-forge nodejs`."
    )


def node_or_exit() -> str:
    try:
        return find_node()
    except NodeError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(SETUP_IS_WRONG)


def environment() -> dict[str, str]:
    """Models are read by this very Python, which has their packages, unless `--python` names another."""
    return {**os.environ, "PYTHON": sys.executable}


def main() -> None:
    command = [node_or_exit(), str(MAIN), *sys.argv[1:]]
    if os.name == "nt":
        sys.exit(subprocess.run(command, env=environment()).returncode)
    # Signals and the terminal then reach the command itself.
    os.execve(command[0], command, environment())
