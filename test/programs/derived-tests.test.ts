import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { deriveTests, writeTests } from "../../src/index.ts";
import { connect, onePart, prepare, system } from "../support/models.ts";
import { PYTHON } from "../support/paths.ts";
import { folderWith, source } from "../support/python-models.ts";
import { randomChart } from "../support/random-charts.ts";
import { randomModel, seededRandom } from "../support/random-models.ts";
import { runCli } from "../support/service.ts";
import { machine, open } from "../support/systems.ts";

const derive = (model, options?) => JSON.parse(writeTests(deriveTests(open(model).model, options), "json"));
const named = (list) => list.map(({ part, from, event }) => `${part}: ${from} on ${event}`);

describe("derived runs", () => {
  it("are as few as the machine's ends allow, and give guards their values", () => {
    const { runs, fired } = derive(
      onePart(machine("a > end: stop", "a > b: go [ready]", "b > a: back", "b > end: stop")),
    );
    expect([runs.length, fired]).toEqual([2, 4]);
    expect(runs[0].steps).toContainEqual({ part: "", event: "go", guards: { "": { ready: true } } });
  });

  const lamp = system(
    {
      button: machine("up > down: press / light", "lost > up: press / dim"),
      lamp: machine("off > on: light", "on > off: dim", "on > on: tap"),
    },
    {
      edges: [connect("button.out", "lamp.in")],
      scenarios: [
        {
          name: "good",
          interactions: [
            ["button", "press"],
            ["lamp", "light"],
          ],
        },
        {
          name: "bad",
          interactions: [
            ["button", "press"],
            ["lamp", "light"],
            ["lamp", "tap"],
            ["button", "press"],
          ],
        },
      ],
    },
  );

  it("name what cannot fire, and what the passing scenarios leave out", () => {
    const { cannot_fire, undecided, scenarios } = derive(lamp);
    expect([named(cannot_fire), undecided]).toEqual([["button: lost on press", "lamp: on on dim"], []]);
    expect(cannot_fire[0].reason).toBe("Its state is never reached.");
    expect(scenarios).toMatchObject({ declared: 2, passed: 1, fired: 2, missed: [{ event: "tap" }] });
  });

  it("claim nothing beyond a search's limit, nor of a step that never ends", () => {
    expect(derive(lamp, { limits: { configurations: 1 } })).toMatchObject({
      cannot_fire: [],
      undecided: { length: 2 },
    });
    const echo = system(
      { a: machine("x > x: go / ping", "x > x: pong / ping"), b: machine("x > x: ping / pong") },
      { edges: [connect("a.out", "b.in"), connect("b.out", "a.in")] },
    );
    expect(derive(echo)).toMatchObject({ runs: [], cannot_fire: [], undecided: { length: 3 } });
  });

  it("find a transition that is too far for a run to come upon", () => {
    const counter = machine(...Array.from({ length: 16 }, (_, index) => `s${index} > s${(index + 1) % 16}: tick`));
    const root = {
      ...machine("shut > open: try [aligned]"),
      guards: [{ name: "aligned", holds_when: "a=s15 and b=s15 and c=s15 and d=s15" }],
    };
    const model = system({ a: counter, b: counter, c: counter, d: counter }, root);
    const { runs, fired } = derive(model);
    expect(fired).toBe(65);
    expect(runs.map(({ steps }) => open(model).simulate(steps).final[""])).toContainEqual(["open"]);
  });

  it("do in a simulation what they expect, and leave out no transition that a random walk fires", () => {
    const compared = { steps: 0, impossible: 0 };
    for (let seed = 0; seed < 30; seed++) {
      const random = seededRandom(seed);
      const semantics = random.pick(["bundle", "mermaid", "scxml", "xstate"]);
      const model =
        seed % 2 ? randomModel(random) : onePart({ ...randomChart(random, { hasPseudoStates: true }), semantics });
      if (!prepare(model).ok) continue;
      const { simulate } = open(model);
      const { runs, cannot_fire } = derive(model);
      for (const { steps, expected } of runs) {
        for (const [index, { trace, outcome }] of simulate(steps).steps.entries()) {
          const moves = expected[index]
            .filter((each) => each.outcome === "fired")
            .map(({ outcome: _, ...move }) => move);
          expect(outcome, `seed ${seed}`).not.toBe("endless");
          expect(trace, `seed ${seed}`).toEqual(
            expect.arrayContaining(moves.map((move) => ({ kind: "transition", ...move }))),
          );
          compared.steps++;
        }
      }
      const inputs = runs.flatMap(({ steps }) => steps.filter(({ start }) => !start));
      const walk = simulate(Array.from({ length: inputs.length && 100 }, () => random.pick(inputs)));
      const reached = walk.steps.flatMap(({ configuration }) =>
        Object.entries(configuration).flatMap(([part, states]) => states.map((state) => `${part}=${state}`)),
      );
      for (const { part, from } of cannot_fire.filter(({ reason }) => reason.includes("never reached"))) {
        expect(reached, `seed ${seed}`).not.toContain(`${part}=${from}`);
        compared.impossible++;
      }
    }
    expect(compared.steps).toBeGreaterThan(50);
    expect(compared.impossible).toBeGreaterThan(5);
  });
});

describe("as a pytest file", () => {
  /** Returns a function that runs the model's tests after an edit of it. */
  async function pytestOf(text, root) {
    const cwd = folderWith({ "models/model.py": text });
    const { stdout } = await runCli(["tests", `models/model.py:${root}`, "--format", "pytest"], { cwd });
    writeFileSync(join(cwd, "test_model.py"), stdout);
    return (old = "", now = "") => {
      expect(text).toContain(old);
      writeFileSync(join(cwd, "models/model.py"), text.replace(old, now));
      return spawnSync(PYTHON, ["-m", "pytest", "-q", "--color=no"], { cwd, encoding: "utf8" });
    };
  }
  const failure = (message) => ({ status: 1, stdout: expect.stringContaining(message) });

  it("pass under tg-model, and fail once a target, a send or a connection is changed", async () => {
    const pytest = await pytestOf(readFileSync("test/fixtures/satellite.py", "utf8"), "Satellite");
    expect(pytest()).toMatchObject({ status: 0, stdout: expect.stringMatching(/^2 passed in/m) });
    expect(pytest('("DOWNLINK", "sent", "STANDBY")', '("DOWNLINK", "sent", "SAFE")')).toMatchObject(
      failure("computer, in DOWNLINK on sent: it went to SAFE, and not to STANDBY"),
    );
    expect(pytest('part.to_radio, "transmit"', 'part.to_radio, "wait"')).toMatchObject(
      failure("other items were sent"),
    );
    expect(pytest("(power.status, heater.inbox),", "")).toMatchObject(failure("no connection carries power_low"));
  });

  it("pass where guards and effects need data, a class is derived, and names are odd", async () => {
    const prelude = `from tg_model.execution.behavior import dispatch_event, emit_item
ODD = 'a"""\\\\\\n\\u2028😀'
SETTINGS = {}
class Lamp(Part):
    first = "off"
    @classmethod
    def define(cls, model):
        model.name("Lamp")
        model.port("inbox", direction="in")
        off, on = (model.state(name, initial=name == cls.first) for name in ("off", "on"))
        model.transition(off, on, model.event("light"), when=lambda ctx, part: SETTINGS.get("ready"))
        model.transition(on, off, model.event(ODD))
class LitLamp(Lamp):
    first = "on"
def sometimes(ctx, part):
    if ctx is None:
        emit_item(ctx, None, part.out, "light", None)
    dispatch_event(ctx, part.lit, "light")
`;
    const body = `out = model.port("out", direction="out")
model.connect(out, model.composed_of("lamp", Lamp).inbox)
model.composed_of("lit", LitLamp)
model.action("sometimes", effect=sometimes)
model.action("needs_data", effect=lambda ctx, part: SETTINGS.get("level") + 1)
a = model.state("a", initial=True)
model.transition(a, a, model.event("go"), effect="sometimes")
model.transition(a, model.state(ODD + "!"), model.event("read"), effect="needs_data")`;
    const pytest = await pytestOf(source(body, prelude), "Root");
    expect(pytest()).toMatchObject({ status: 0, stdout: expect.stringContaining("Root.needs_data raised") });
    expect(pytest(', when=lambda ctx, part: SETTINGS.get("ready")', "")).toMatchObject(failure("the guard is gone"));
  });

  it("are refused for a model that tg-model cannot run", () => {
    const tests = deriveTests(open(onePart(machine("a > b: go"))).model);
    expect(() => writeTests(tests, "pytest", { target: "m.py:M" })).toThrow("pytest runs only a tg-model model");
  });
});
