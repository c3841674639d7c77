import { describe, expect, it } from "vitest";
import { deriveTests, writeTests } from "../../src/index.ts";
import { connect, onePart, prepare, system } from "../support/models.ts";
import { randomChart } from "../support/random-charts.ts";
import { randomModel, seededRandom } from "../support/random-models.ts";
import { machine, open } from "../support/systems.ts";
import { randomPlan, searchTicks, typeOfPlan } from "../support/tick-oracle.ts";
import { timedBundle } from "../support/timed-models.ts";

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

describe("derived runs with timers", () => {
  it("wait for each timer, and leave out one that another always beats", () => {
    const { runs, cannot_fire, undecided } = derive(
      timedBundle({
        states: [{ name: "idle", initial: true }, "ringing", "missed", "lost"],
        transitions: [
          { from: "idle", to: "ringing", event: "call" },
          { from: "ringing", to: "missed", after: "20 s" },
          { from: "ringing", to: "lost", after: "1 min" },
        ],
      }),
    );
    expect(runs).toMatchObject([
      {
        steps: [{ event: "call" }, { wait: "20 s" }],
        expected: [[{ to: ["ringing"], time: 0 }], [{ to: ["missed"], time: 20 }]],
      },
    ]);
    expect([cannot_fire.map(({ to }) => to), undecided]).toEqual([["lost"], []]);
  });

  it("fire just the transitions that a plain search in ticks does, at the times of a simulation", () => {
    const counts = { fired: 0, impossible: 0 };
    for (let seed = 0; seed < 20 * Number(process.env.SEEDS ?? 1); seed++) {
      const plan = randomPlan(seededRandom(seed));
      const nodes = searchTicks(plan);
      const canFire = plan.flatMap((moves, region) =>
        moves.map(({ from, after, needs }, index) =>
          nodes.some(({ states, v, ages }) => {
            const age = ages[region][index];
            return states[region] === from && (needs ?? v) === v && (!after || (age !== null && age >= after[0]));
          }),
        ),
      );
      const model = timedBundle(typeOfPlan(plan, []));
      const { runs, fired, undecided } = derive(model);
      expect([fired, undecided], `seed ${seed}`).toEqual([canFire.filter(Boolean).length, []]);
      counts.fired += fired;
      counts.impossible += canFire.length - fired;
      for (const { steps, expected } of runs) {
        const simulated = open(model).simulate(steps);
        expect(simulated.warnings, `seed ${seed}`).toBeUndefined();
        const moves = expected.map((all) => all.flatMap(({ outcome, ...move }) => (outcome === "fired" ? move : [])));
        expect(simulated.steps.map(({ trace }) => trace)).toMatchObject(moves);
      }
    }
    expect(Math.min(counts.fired, counts.impossible)).toBeGreaterThan(20);
  });
});
