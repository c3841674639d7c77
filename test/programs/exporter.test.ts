import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { transitionsIn, walk } from "../support/models.ts";
import { PYTHON, ROOT } from "../support/paths.ts";
import { exportOf, folderWith, source } from "../support/python-models.ts";
import { runCli } from "../support/service.ts";

const python = (code, cwd) => execFileSync(PYTHON, ["-B", "-c", code], { cwd, encoding: "utf8" }).trim();

describe("failures", () => {
  it.each([
    ["a syntax error", "def (", /model\.py failed to import: SyntaxError.*\n {2}at .*model\.py:1/],
    ["a missing module", "import nowhere", /No module named 'nowhere'.*\n.*model\.py:1.*\n.*--python/],
    ["an exit", "import sys; sys.exit(0)", /failed to import: SystemExit/],
    [
      "a model that does not compile",
      source('model.state("a")'),
      /Root failed to compile: ModelDefinitionError.*\n {2}in Root, defined at .*model\.py:4/,
    ],
    ["a fault in define", source("1 / 0"), /ZeroDivisionError.*\n {2}at .*model\.py:7: 1 \/ 0/],
  ])("explains %s briefly", async (_, text, message) => {
    const { code, stdout, stderr } = await exportOf(text);
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr).toMatch(message);
    expect(stderr).not.toContain("Traceback");
  });

  it.each(["model.py:Rot", "model.py"])("names the roots that %s could mean", async (target) => {
    expect(await exportOf(source("pass"), target)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Try model.py:Root."),
    });
  });

  it("says what to install where Python lacks tg-model, or is missing", async () => {
    const cwd = folderWith({ "model.py": source("pass") });
    execFileSync(PYTHON, ["-m", "venv", "--without-pip", join(cwd, "bare")]);
    const run = (interpreter) => runCli(["export", "model.py:Root", "--python", join(cwd, interpreter)], { cwd });
    expect(await run("bare/bin/python")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("pip install thundergraph-model"),
    });
    expect(await run("none")).toMatchObject({ code: 2, stderr: expect.stringContaining("Install Python 3.11") });
  });
});

it("keeps whatever the model prints out of the bundle, and leaves no files behind", async () => {
  const prelude = 'import atexit, os\nprint("one")\nos.system("echo two")\natexit.register(print, "three")';
  const cwd = folderWith({ "model.py": source("pass", prelude) });
  const { stdout, stderr } = await runCli(["export", "model.py:Root"], { cwd });
  expect(JSON.parse(stdout).root.name).toBe("Root");
  expect(stderr.split(/\s+/)).toEqual(expect.arrayContaining(["one", "two", "three"]));
  expect(readdirSync(cwd)).toEqual(["model.py"]);
});

it("gives a file in a package the ids that `import` gives it", async () => {
  const cwd = folderWith({
    "pkg/__init__.py": "",
    "pkg/names.py": "",
    "pkg/plant.py": source("pass", "from . import names"),
  });
  const id = python("from pkg.plant import Root; print(Root.instantiate().root.stable_id)", cwd);
  for (const target of ["pkg/plant.py:Root", "pkg.plant:Root"]) {
    expect(JSON.parse((await runCli(["export", target], { cwd })).stdout).root.stable_id).toBe(id);
  }
});

it("passes view keywords on, names a Ref, and warns of what JSON cannot hold", async () => {
  const { stdout, stderr } = await exportOf(
    source(`model.anchor("A-1")
top = model.state("top", initial=True, is_parallel=True, doc=object(), colour="red")
model.state("inner", parent_state=top, entry_action=model.action("wake", input_params=("a", "b")))`),
  );
  expect(JSON.parse(stdout).types["model.Root"]).toEqual({
    label: "Root",
    semantics: "tg-model",
    anchor: "A-1",
    states: [
      { name: "top", initial: true, is_parallel: true },
      { name: "inner", entry_action: "wake", parent_state: "top" },
    ],
    actions: [{ name: "wake", input_params: ["a", "b"] }],
  });
  expect(stderr).toMatch(/^warning: Root\.top: doc= is left out/);
});

it("exports a generic part, and lets other bases see their subclasses", async () => {
  const prelude = `from typing import Generic, TypeVar

class Tagged:
    def __init_subclass__(cls, /, tag="", **rest):
        super().__init_subclass__(**rest)
        cls.tag = tag

class Box(Part, Generic[TypeVar("T")]):
    @classmethod
    def define(cls, model):
        model.name(cls.tag)

class Crate(Box[int], Tagged, tag="crate"): ...
`;
  const { stdout } = await exportOf(source('model.composed_of("box", Crate)', prelude));
  expect(JSON.parse(stdout).types["model.Crate"]).toEqual({ label: "crate" });
});

const exportWith = (version, target) =>
  runCli(["export", target], { env: { PYTHONPATH: join(ROOT, `.venv/tg-model-${version}`) } });

it.each(["charging_station.py:Station", "level_crossing_faulty.py:LevelCrossing"])(
  "gives the same bundle of %s with each release of tg-model that it supports",
  async (name) => {
    const target = `test/fixtures/python/${name}`;
    const newest = await runCli(["export", target]);
    expect(newest).toMatchObject({ code: 0, stderr: "" });
    for (const version of ["1.3.3", "1.4.2"]) expect(await exportWith(version, target), version).toEqual(newest);
  },
);

it("names the version needed for a tg-model that is too old", async () => {
  expect(await exportWith("1.2.0", "examples/lander.py:Lander")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("1.2.0 is too old: 1.3.3 or later"),
  });
});

it("keeps an empty list that says something, from Python and from a file", async () => {
  const fromPython = await exportOf(
    source(
      'model.action("a", input_params=[])\nmodel.scenario("s", expected_event_order=[], expected_item_kind_order=[])',
    ),
  );
  const fromFile = await runCli(["export", "model.json"], { cwd: folderWith({ "model.json": fromPython.stdout }) });
  for (const { stdout } of [fromPython, fromFile]) {
    expect(JSON.parse(stdout).types["model.Root"]).toMatchObject({
      actions: [{ input_params: [] }],
      scenarios: [{ item_kinds: [] }],
    });
  }
});

it("accepts the hook's raw output as one part, and warns of what it cannot say", () => {
  const hookOutput = (type) =>
    python(
      `import json, vehicle
from tg_model.execution.behavior import behavior_authoring_projection as hook
print(json.dumps(hook(vehicle.${type})))`,
      join(ROOT, "test/fixtures"),
    );
  const engine = walk(hookOutput("PropulsionSystem"));
  expect(engine.stateView().part.name).toBe("PropulsionSystem");
  expect(transitionsIn(engine.stateView())).toContain("idle > spooling: start_cmd [<inline>] / log_start");
  expect(engine.warnings[0].message).toContain("no initial state");

  const guidance = walk(hookOutput("GuidanceComputer")).actionView();
  expect(guidance.control_nodes.map((node) => node.node_type).sort()).toEqual(["decision", "fork", "join", "merge"]);
  expect(walk(hookOutput("Vehicle")).warnings.map((warning) => warning.path)).toContain(
    'types["vehicle.Vehicle"].edges',
  );
});
