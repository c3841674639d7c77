"""Records what OpenSysML, another SysML v2 engine, does with the models in test/fixtures/opensysml.

    pip install jupyter-opensysml-kernel==0.11.0
    python test/support/record_opensysml.py

Each model has a package named like its file, with a `part def Main`, and lists its inputs in a comment. The runs are
seeded walks over those inputs. Each line of `NAME.jsonl` is a step, with the states and values after it. A line without
a `step` starts a new run.
"""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jupyter_client.manager import start_new_kernel

MODELS = Path(__file__).parent.parent / "fixtures" / "opensysml"
RUNS = 3
STEPS = 20
# A signal that no transition takes is an error to OpenSysML. To us it is dropped.
NOT_TAKEN = re.compile("accepts no signal|would fire no transition")
SHARE_OF_DROPPED_KEPT = 0.2


class Engine:
    def __init__(self) -> None:
        self.manager, self.client = start_new_kernel(kernel_name="sysml")

    def ask(self, command: str) -> str:
        answer: list[str] = []

        def collect(message: dict[str, Any]) -> None:
            content = message["content"]
            answer.append(content.get("text") or content.get("data", {}).get("text/plain") or content.get("evalue", ""))
            if message["msg_type"] == "error" and not NOT_TAKEN.search(content["evalue"]):
                raise RuntimeError(f"{command}: {content['evalue']}")

        self.client.execute_interactive(command, output_hook=collect, stop_on_error=False, timeout=30)
        return "".join(answer)


def parse_input(text: str) -> dict[str, Any]:
    """`wait 2` or `part.Signal(field=1)`, as a step of `simulate`."""
    if text.startswith("wait "):
        return {"wait": f"{text.removeprefix('wait ')} s"}
    target, _, arguments = text.partition("(")
    part, _, event = target.rpartition(".")
    data = {name: json.loads(value) for name, value in re.findall(r"(\w+)=(\w+)", arguments)}
    return {"part": part, "event": event, **({"data": data} if data else {})}


def observe(engine: Engine, main: str, parts: list[str]) -> dict[str, Any]:
    """The innermost active states of each part, and the values of its attributes."""
    states = {}
    values = {}
    for part in parts:
        features = engine.ask(f"%features {qualified(main, part)} depth 1")
        if active := re.search(r"^  \w+: exhibited state machine, current state ([\w |]+)$", features, re.MULTILINE):
            states[part] = sorted(active[1].split(" | "))
        for name, value in re.findall(r"^  (?!isSolid)(\w+) = (-?\d+|true|false|[\w:]+::\w+)$", features, re.MULTILINE):
            values[qualified(part, name)] = value.rpartition("::")[2] if "::" in value else json.loads(value)
    return {"states": states, "values": values}


def qualified(owner: str, name: str) -> str:
    return ".".join(filter(None, [owner, name]))


def record(engine: Engine, model: Path) -> Iterator[dict[str, Any]]:
    text = model.read_text()
    main = f"{model.stem.capitalize()}::Main"
    inputs = re.findall(r"^// Inputs: (.+)", text, re.MULTILINE)[0].split("; ")
    parts = ["", *re.findall(r"\bpart (\w+) :", text)]
    for seed in range(RUNS):
        engine.ask("%clear")
        engine.ask(f"%load {model}")
        engine.ask(f"%instantiate {main}")
        # Time moves for all machines, but only while one of them is being debugged.
        engine.ask(f"%state {qualified(main, parts[-1])}")
        engine.ask("%advance 0")
        yield observe(engine, main, parts)
        dice = random.Random(seed)
        taken = 0
        while taken < STEPS:
            written = dice.choice(inputs)
            step = parse_input(written)
            if "event" in step:
                signal = written.removeprefix(f"{step['part']}.")
                answer = engine.ask(f"%send {signal} to {qualified(main, step['part'])}")
                if NOT_TAKEN.search(answer) and dice.random() > SHARE_OF_DROPPED_KEPT:
                    continue
            taken += 1
            engine.ask(f"%advance {step.get('wait', '0').removesuffix(' s')}")
            yield {"step": step, **observe(engine, main, parts)}


def main() -> None:
    engine = Engine()
    try:
        for model in sorted(MODELS.glob("*.sysml")):
            lines = [json.dumps(line, separators=(",", ":")) + "\n" for line in record(engine, model)]
            model.with_suffix(".jsonl").write_text("".join(lines))
    finally:
        engine.manager.shutdown_kernel(now=True)


if __name__ == "__main__":
    main()
