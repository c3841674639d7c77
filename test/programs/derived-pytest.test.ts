import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { deriveTests, writeTests } from "../../src/index.ts";
import { onePart } from "../support/models.ts";
import { PYTHON, ROOT } from "../support/paths.ts";
import { folderWith, source } from "../support/python-models.ts";
import { runCli } from "../support/service.ts";
import { machine, open } from "../support/systems.ts";

const fixture = (name) => readFileSync(`test/fixtures/${name}.py`, "utf8");
const failure = (message) => ({ status: 1, stdout: expect.stringContaining(message) });

/** Writes the model's tests. `pytest` runs them after an edit of the model, and `mutate` after each of many. */
async function derive(text, root, values?) {
  const cwd = folderWith({ "models/model.py": text, "values.yaml": values ?? "" });
  const flags = ["--format", "pytest", ...(values ? ["--values", "values.yaml"] : [])];
  const { code, stdout: file } = await runCli(["tests", `models/model.py:${root}`, ...flags], { cwd });
  expect(code).toBe(0);
  writeFileSync(join(cwd, "test_model.py"), file);
  const options = { cwd, encoding: "utf8", stdio: "pipe" } as const;
  return {
    file,
    pytest(old = "", now = "", ...more) {
      expect(text).toContain(old);
      writeFileSync(join(cwd, "models/model.py"), text.replace(old, now));
      return spawnSync(PYTHON, ["-m", "pytest", "-q", "--color=no", ...more], options);
    },
    mutate: () =>
      JSON.parse(
        execFileSync(PYTHON, [join(ROOT, "test/support/mutate.py"), "models/model.py", "test_model.py"], options),
      ),
  };
}

describe("a derived pytest file", () => {
  it.each([
    ["infusion_pump", "InfusionPump", 23],
    ["boiler", "Boiler", 14],
  ])("fails on each wrong edit of the code of %s", async (name, root, edits) => {
    const results = (await derive(fixture(`python/${name}`), root)).mutate();
    expect(results.filter(({ caught }) => !caught)).toEqual([]);
    expect(results).toHaveLength(edits);
    expect(new Set(results.map(({ kind }) => kind))).toEqual(
      new Set(["inverted", "off by one", "lost increment", "lost send"]),
    );
  });

  it("gives only external and opaque guards their answers, and says at its line what has changed", async () => {
    const { file, pytest } = await derive(fixture("python/boiler"), "Boiler", "tank: {capacity: 30 kg}");
    const given = Array.from(file.matchAll(/given=\{"(\w+)": \[/g), ([, guard]) => guard);
    expect(new Set(given)).toEqual(new Set(["allowed", "flame_out"]));
    expect(file).toContain('"tank.capacity": 30');
    expect(pytest("250_500 * Pa", "250.5 * kPa")).toMatchObject({ status: 0 });
    expect(pytest("7.5 * kg", "7.4 * kg")).toMatchObject(
      failure("burner on level: a transition fires, and it was expected that a guard refuses"),
    );
    expect(pytest('{"water": get(ctx, part.water)}', '{"water": get(ctx, part.room)}')).toMatchObject(
      failure("on level: water is "),
    );
    const { stdout } = pytest("p.mode, Mode.BOOST", "p.mode, Mode.ECO");
    expect(stdout).toMatch(/^> +run\.check\(values=\{"burner.mode": "BOOST"\}\)\nE +Failed: burner.mode is Mode.ECO/m);

    // The driver's modules share one namespace there, so this also finds a name that two of them define.
    const lint = ["check", "--isolated", "--select", "F,I", "--stdin-filename", "test_model.py"];
    expect(spawnSync(join(dirname(PYTHON), "ruff"), lint, { input: file, encoding: "utf8" }).stdout).toBe(
      "All checks passed!\n",
    );
  });

  it("fails once a target, a send or a connection is changed, also under tg-model 1.4.2", async () => {
    const { pytest } = await derive(fixture("satellite"), "Satellite");
    const older = ["-o", `pythonpath=${JSON.stringify(join(ROOT, ".venv/tg-model-1.4.2"))}`];
    expect(pytest("", "", ...older)).toMatchObject({ status: 0, stdout: expect.stringMatching(/^\d passed in/m) });
    expect(pytest('("DOWNLINK", "sent", "STANDBY")', '("DOWNLINK", "sent", "SAFE")')).toMatchObject(
      failure("computer, in DOWNLINK on sent: it went to SAFE, and not to STANDBY"),
    );
    expect(pytest('part.to_radio, "transmit"', 'part.to_radio, "wait"')).toMatchObject(
      failure("on transmit: the event does not come"),
    );
    expect(pytest("(power.status, heater.inbox),", "")).toMatchObject(failure("on power_low: the event does not come"));
  });

  it("passes where code raises or is opaque, a class is derived, and names are odd", async () => {
    const prelude = `import os
from tg_model.execution.behavior import dispatch_event, emit_item
ODD = 'a"""\\\\\\n\\u2028😀'
class Lamp(Part):
    first = "off"
    @classmethod
    def define(cls, model):
        model.name("Lamp")
        model.port("inbox", direction="in")
        off, on = (model.state(name, initial=name == cls.first) for name in ("off", "on"))
        model.transition(off, on, model.event("light"), when=lambda ctx, part: os.getenv("LIT"))
        model.transition(on, off, model.event(ODD))
class LitLamp(Lamp):
    first = "on"
def sometimes(ctx, part):
    if os.getenv("SOMETIMES"):
        emit_item(ctx, None, part.out, "light", None)
    try:
        dispatch_event(ctx, part.lit, ODD)
    except BaseException:
        pass
def refuse(ctx, part):
    raise ValueError("not now")
def needs_file(ctx, part):
    open("missing").close()
`;
    const body = `out = model.port("out", direction="out")
model.connect(out, model.composed_of("lamp", Lamp).inbox)
model.composed_of("lit", LitLamp)
model.action("sometimes", effect=sometimes)
model.action("needs_file", effect=needs_file)
a = model.state("a", initial=True)
model.action("refuse", effect=refuse)
model.transition(a, a, model.event("forbidden"), effect="refuse")
model.transition(a, a, model.event("go"), effect="sometimes")
model.transition(a, model.state(ODD + "!"), model.event("read"), effect="needs_file")`;
    const { pytest } = await derive(source(body, prelude), "Root");
    expect(pytest()).toMatchObject({ status: 0, stdout: expect.stringContaining("needs_file raised FileNotFound") });
    expect(pytest('raise ValueError("not now")', "pass")).toMatchObject(
      failure("in a on forbidden: a transition fires, and it was expected that its code raises"),
    );
    expect(pytest('model.state(ODD + "!")', "a")).toMatchObject(failure("in a on read: it went to a, and not to"));
    expect(pytest(', when=lambda ctx, part: os.getenv("LIT")', "")).toMatchObject(failure("the guard is gone"));
  });

  it("dispatches a timer's event each time that it falls due", async () => {
    const cwd = folderWith({ "model.py": fixture("python/infusion_pump") });
    const bundle = JSON.parse((await runCli(["export", "model.py:InfusionPump"], { cwd })).stdout);
    const { events } = bundle.types["model.Watchdog"];
    events[events.findIndex((each) => (each.name ?? each) === "tick")] = { name: "tick", every: "1 s" };
    const file = writeTests(deriveTests(open(bundle).model), "pytest", { target: "model.py:InfusionPump" });
    expect(file).toMatch(/# At 3 s\.\n[^#]*fires\("watchdog", "armed", "expire", "tripped"/);
    writeFileSync(join(cwd, "test_model.py"), file);
    expect(spawnSync(PYTHON, ["-m", "pytest", "-q"], { cwd, encoding: "utf8" })).toMatchObject({ status: 0 });
  });

  it("is refused for a model that tg-model cannot run", () => {
    const tests = deriveTests(open(onePart(machine("a > b: go"))).model);
    expect(() => writeTests(tests, "pytest", { target: "m.py:M" })).toThrow("pytest runs only a tg-model model");
  });
});
