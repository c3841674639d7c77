"""`check` and `draw`, for tests and notebooks."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass, fields
from typing import Any, Literal, TypeVar

from behavior_projector.command import MAIN, environment, find_node
from behavior_projector.targets import Model, live_values_of, target_of

#: Is loaded only in the process that imports a model to read it.
EXPORTER = "behavior_projector.exporter.main"


class ModelError(Exception):
    """The model cannot be read or drawn. The message is the command's."""


@dataclass(frozen=True)
class Verdict:
    kind: Literal["rule", "scenario"]
    part: str
    name: str
    verdict: Literal["passed", "failed", "unknown"]
    message: str
    verifies: list[str]

    def __bool__(self) -> bool:
        return self.verdict == "passed"


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Literal["error", "warning", "note"]
    part: str
    name: str
    message: str
    file: str | None = None
    line: int | None = None
    #: A run that shows it, as `simulate` takes it, and the index of the step from which that repeats.
    steps: list[dict[str, Any]] | None = None
    loop_from: int | None = None


@dataclass(frozen=True)
class Check:
    #: As the command's exit code says: there is no error, and with `strict` no warning.
    passed: bool
    verdicts: list[Verdict]
    findings: list[Finding]

    def __bool__(self) -> bool:
        """Otherwise `assert check(Root)` would pass for every model."""
        return self.passed

    def verdict(self, name: str, part: str | None = None) -> Verdict:
        """That of the rule or scenario with this name. `part` is needed where several parts have one."""
        named = [each for each in self.verdicts if each.name == name and part in (None, each.part)]
        if len(named) != 1:
            known = ", ".join(f"{each.part}: {each.name}" for each in named or self.verdicts)
            raise LookupError(f"{len(named)} rules or scenarios are named {name!r}. There are: {known}.")
        return named[0]


@dataclass(frozen=True, repr=False)
class Picture:
    svg: str

    def _repr_svg_(self) -> str:
        return self.svg


Record = TypeVar("Record", Verdict, Finding)


def check(model: Model, *, values: str | os.PathLike[str] | None = None, strict: bool = False) -> Check:
    """Judges the model's rules and scenarios, and lists its findings. `values` is a file, as for `--values`."""
    ran = run(["check"], model, format="json", values=values, strict=strict)
    if not ran.stdout:
        raise ModelError(ran.stderr.strip())
    answer = json.loads(ran.stdout)
    if answer["errors"]:
        raise ModelError("\n".join(map(placed, answer["errors"])))
    verdicts = [record(Verdict, each) for each in answer["verdicts"]]
    return Check(ran.returncode == 0, verdicts, [record(Finding, each) for each in answer["findings"]])


def draw(
    model: Model,
    kind: Literal["state", "action", "system", "sequence", "timeline"] = "state",
    part: str | None = None,
    **options: object,
) -> Picture:
    """Draws the model, or the part at this path. `options` are the command's, such as `depth=2` or `rule="name"`."""
    ran = run(["draw", kind], model, part, **options)
    if ran.returncode != 0:
        raise ModelError(ran.stderr.strip())
    return Picture(ran.stdout)


def placed(error: dict[str, Any]) -> str:
    place = ":".join(str(error[key]) for key in ("file", "line", "column") if key in error)
    return f"{place}: {error['message']}" if place else str(error["message"])


def record(kind: type[Record], entry: dict[str, Any]) -> Record:
    return kind(**{field.name: entry[field.name] for field in fields(kind) if field.name in entry})


def spelled(option: object) -> str:
    return ",".join(map(str, option)) if isinstance(option, list | tuple | set) else str(option)


def run(
    command: list[str], model: Model, part: str | None = None, **options: object
) -> subprocess.CompletedProcess[str]:
    if EXPORTER in sys.modules:
        raise ModelError('The model is imported to be read. Put this call under `if __name__ == "__main__":`.')
    flags = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={spelled(value)}")
        for name, value in options.items()
        if value is not None and value is not False
    ]
    # The model must find the modules that it finds here, such as those that pytest has put on the path.
    paths = os.pathsep.join(map(os.path.abspath, sys.path))
    with target_of(model) as target, live_values_of(model) as live:
        return subprocess.run(
            [find_node(), str(MAIN), *command, *flags, "--", target, *([part] if part else [])],
            env={**environment(), "PYTHONPATH": paths, **live},
            capture_output=True,
            encoding="utf-8",
        )
