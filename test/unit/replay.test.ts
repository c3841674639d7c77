import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { replay } from "../../src/index.ts";
import { example, onePart, prepare } from "../support/models.ts";
import { PYTHON, ROOT } from "../support/paths.ts";
import { runCli } from "../support/service.ts";

function typeOf(model, part?) {
  const { outline, typeOf } = prepare(model).value;
  return typeOf(outline.parts.find(({ name }) => name === (part ?? name)));
}
const events = (...names) => names.map((event) => ({ event }));

it("agrees with tg-model's dispatch_event on random machines", async () => {
  const file = "test/fixtures/random_machines.py";
  const runs = JSON.parse(execFileSync(PYTHON, ["-B", file], { cwd: ROOT, encoding: "utf8" }));
  const { stdout: bundle } = await runCli(["export", `${file}:Machines`]);
  for (const [part, steps] of Object.entries(runs)) {
    expect(replay(typeOf(bundle, part), { steps }).steps, part).toMatchObject(
      steps.map(({ guards: _, ...step }) => step),
    );
  }
  expect(new Set(Object.values(runs).flatMap((steps) => steps.map((step) => step.outcome))).size).toBe(3);
});

it("takes the mind's eight legal moves and refuses the rest", () => {
  const mind = typeOf(example("mind.yaml"));
  const moves = ["idle", "turning", "interrupting", "failed"].flatMap((from) =>
    ["open_turn", "finish_turn", "interrupt", "die", "revive"].flatMap((event) => {
      const [{ outcome, to }] = replay(mind, { from, steps: [{ event }] }).steps;
      return outcome === "fired" ? `${from} > ${to}` : [];
    }),
  );
  expect(moves).toEqual([
    "idle > turning",
    "idle > failed",
    "turning > idle",
    "turning > interrupting",
    "turning > failed",
    "interrupting > idle",
    "interrupting > failed",
    "failed > idle",
  ]);
  expect(
    replay(mind, { from: "turning", steps: [{ event: "interrupt", guards: { "same turn": false } }] }),
  ).toMatchObject({ steps: [{ outcome: "guard_failed" }], final: ["turning"] });
});

it("loops an agent back on no, and goes on on yes", () => {
  const agent = typeOf(example("helpdesk-agent.yaml"));
  const after = (ruledOut) =>
    replay(agent, { from: "review", steps: [{ guards: { [`context.approved == "${ruledOut}"`]: false } }] }).final;
  expect([after("yes"), after("no")]).toEqual([["solving", "draft"], ["answered"]]);
});

it("refuses a guard that the machine does not have", () => {
  const steps = [{ event: "interrupt", guards: { same_turn: false } }];
  expect(() => replay(typeOf(example("mind.yaml")), { steps })).toThrow('Did you mean "same turn"?');
});

it("moves every region on one event, leaves them together, and passes through a choice", () => {
  const steps = [
    ...events("idle timeout", "call"),
    { event: "fault", guards: { "fault cleared": false } },
    ...events("reset"),
  ];
  expect(
    replay(typeOf(example("elevator.mmd")), { steps }).steps.map(({ to }) =>
      to.filter((name) => !name.startsWith("region")),
    ),
  ).toEqual([
    ["in_service", "parked", "dark"],
    ["in_service", "moving", "lit"],
    ["out_of_service"],
    ["in_service", "parked", "lit"],
  ]);
});

it("forks, waits at a join, and remembers history", () => {
  const state = (name, parent_state?, more = {}) => ({ name, parent_state, ...more });
  const type = typeOf(
    onePart({
      states: [
        ...[
          state("idle", undefined, { initial: true }),
          state("fork", undefined, { kind: "fork" }),
          state("join", undefined, { kind: "join" }),
        ],
        ...[
          state("both", undefined, { is_parallel: true }),
          state("left", "both"),
          state("right", "both"),
          state("l1", "left"),
          state("l2", "left"),
          state("r1", "right"),
        ],
        ...[
          state("work"),
          state("w1", "work", { initial: true }),
          state("w2", "work"),
          state("h", "work", { kind: "history" }),
        ],
      ],
      transitions: [
        "idle fork go",
        "fork l1",
        "fork r1",
        "l1 l2 next",
        "l2 join",
        "r1 join",
        "join work",
        "w1 w2 next",
        "work idle pause",
        "idle h resume",
      ].map((text) => {
        const [from, to, event] = text.split(" ");
        return { from, to, event };
      }),
    }),
  );
  const { steps } = replay(type, { steps: events("go", undefined, "next", undefined, "next", "pause", "resume") });
  expect(steps.map(({ to }) => to.filter((name) => /\d|idle/.test(name)).join())).toEqual([
    "l1,r1",
    "l1,r1",
    "l2,r1",
    "w1",
    "w2",
    "idle",
    "w2",
  ]);
});

it("starts from what an earlier replay ended in, and refuses an impossible start", () => {
  const settings = typeOf(example("assistant-tiers.yaml"), "settings");
  const { final } = replay(settings, { from: "hybrid_mode", steps: events("start_sandbox") });
  expect(final).toEqual(["hybrid_mode", "data", "off", "code", "on"]);
  expect(replay(settings, { from: final, steps: [] }).final).toEqual(final);
  for (const from of ["off", "nowhere", ["sql_mode", "code_mode"]])
    expect(() => replay(settings, { from, steps: [] })).toThrow();
});
