import { expect, it } from "vitest";
import { replay } from "../../src/system/running/replay.ts";
import { example, onePart, sample, typeOf } from "../support/models.ts";
import { runCli } from "../support/service.ts";

const steps = (...given) => given.map((step) => (typeof step === "string" ? { event: step } : step));
const withoutRegions = (names) => names.filter((name) => !name.startsWith("region"));

it.each([
  ["replay-parent-overrides-child.mmd", ["back"], ["Playing", "Spinning", "MenuShut"], "hide menu"],
  ["replay-parent-fires-with-child.mmd", ["back"], ["Playing", "MenuShut", "Spinning"], "hide menu"],
  ["replay-conflicting-regions-both-fire.mmd", ["gust"], ["Sailing", "Reefed", "OnCourse"], "reef sail"],
  ["replay-join-after-flat-fork.mmd", ["start", "drip", {}], ["Toasting", "Brewed"], ""],
  ["replay-join-after-flat-fork.mmd", ["start", "drip", {}, "pop", {}], ["Served"], ""],
  ["replay-choice-with-plain-labels.mmd", ["arrives"], ["Boxed"], ""],
  ["replay-choice-with-plain-labels.mmd", [{ event: "arrives", guards: { "heavy enough": false } }], ["Juiced"], ""],
  ["replay-leaves-before-regions-finish.mmd", [{}], ["Packing", "Folding", "Labelling"], ""],
  ["replay-leaves-before-regions-finish.mmd", ["folded", {}], ["Packing", "final", "Labelling"], ""],
  ["replay-leaves-before-regions-finish.mmd", ["folded", "labelled", {}], ["Shipped"], ""],
  ["deep-history.mmd", ["swap yarn", "snag", "resume"], ["Weaving", "Border", "Striped"], ""],
  ["check-lone-parallel-composite.mmd", ["dawn"], ["Aquarium", "LampOn", "HeaterOff"], ""],
  ["check-unlabelled-branches.mmd", [{}], ["Glazed"], ""],
  ["check-unlabelled-branches.mmd", [{ guards: { "to Glazed": false } }], ["Cracked"], ""],
  ["two-initial-arrows.mmd", [{ guards: { sown: false } }], ["Cutting"], ""],
  ["unreachable-after-region-reset.yaml", ["enter", "reset"], ["stage", "light", "dark", "sound", "silent"], ""],
  ["scenario-two-guards-together.yaml", [{ event: "apple", guards: { bruised: false } }], ["crate"], ""],
  ["scenario-with-history.yaml", ["start", "open", "shut"], ["running", "hot"], ""],
])("replays %s with %j", (file, given, final, effect) => {
  const result = replay(typeOf(sample(file)), { steps: steps(...given) });
  expect([withoutRegions(result.final), result.steps.at(-1).effect, result.warnings]).toEqual([
    final,
    effect,
    undefined,
  ]);
});

it("runs the same after it has been drawn as Mermaid", async () => {
  const file = "test/fixtures/cases/round-trip-changes-order.mmd";
  const { stdout } = await runCli(["draw", "state", file, "--format", "mermaid"]);
  expect(replay(typeOf(stdout), { steps: steps("sort") }).final).toEqual(["Premium"]);
});

it("warns of an event that the machine does not have, and names the nearest", () => {
  expect(replay(typeOf(example("mind.yaml")), { steps: steps("revive", "open_trun") })).toMatchObject({
    steps: [{ outcome: "no_match" }, { outcome: "no_match" }],
    warnings: [
      {
        code: "unknown-event",
        path: "steps[1].event",
        message: 'The machine has no event "open_trun". Did you mean "open_turn"?',
      },
    ],
  });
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
  const given = steps("idle timeout", "call", { event: "fault", guards: { "fault cleared": false } }, "reset");
  expect(replay(typeOf(example("elevator.mmd")), { steps: given }).steps.map(({ to }) => withoutRegions(to))).toEqual([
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
  const result = replay(type, { steps: steps("go", {}, "next", {}, "next", "pause", "resume") });
  expect(result.steps.map(({ to }) => to.filter((name) => /\d|idle/.test(name)).join())).toEqual([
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
  const { final } = replay(settings, { from: "hybrid_mode", steps: steps("start_sandbox") });
  expect(final).toEqual(["hybrid_mode", "data", "off", "code", "on"]);
  expect(replay(settings, { from: final, steps: [] }).final).toEqual(final);
  const startingIn = (from) => () => replay(settings, { from, steps: [] });
  expect(startingIn("off")).toThrow('`from` names no single state "off". Name the states around it first.');
  expect(startingIn("sql_mod")).toThrow('`from` names no single state "sql_mod". Did you mean "sql_mode"?');
  expect(startingIn(["sql_mode", "code_mode"])).toThrow('"sql_mode" and "code_mode" cannot both be active.');
});
