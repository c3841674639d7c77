import { describe, expect, it } from "vitest";
import { checkModel, reach, sequenceView, timelineView } from "../../src/index.ts";
import { sequenceSheets } from "../../src/render/sequence-sheets.ts";
import { drawSequence } from "../../src/render/sequence-svg.ts";
import { machine } from "../support/data-machines.ts";
import { connect, example, system } from "../support/models.ts";
import { open, machine as sending, stepsOf } from "../support/systems.ts";
import { KITCHEN, timed } from "../support/timed-models.ts";

const withRule = (rule, type) => timed({ ...type, rules: [{ name: "r", ...rule }] });
const broken = ({ simulate }, steps) => simulate({ steps, outlook: {} }).outlook.broken_rules?.map(({ step }) => step);

describe("a user's run", () => {
  const door = machine(["shut > ajar: push", "ajar > wide: push", "ajar > shut: pull", "wide > shut: pull"]);

  it("fails at the step that breaks a rule, though it goes on", () => {
    const opened = withRule({ never: "wide" }, door);
    const steps = stepsOf("push", "push", "pull");
    expect(broken(opened, steps.slice(0, 1))).toBeUndefined();
    expect(broken(opened, steps)).toEqual([2]);
    const message = 'Step 2 breaks the rule "r": "wide" holds.';
    const view = sequenceView(opened.model, { steps });
    expect(view).toMatchObject({ verdict: "failed", failure: { message, after: view.messages[1].id } });
    expect(timelineView(opened.model, { steps })).toMatchObject({ verdict: "failed", failure: { message } });
  });

  it("misses a deadline only once that has passed, also in the wait before the release", () => {
    const opened = withRule({ whenever: "ajar", within: "5 s", eventually: "shut" }, door);
    const closingAfter = (wait) => [{ wait: "1 s", event: "push" }, { wait, event: "pull" }, { wait: "1 min" }];
    expect(broken(opened, closingAfter("5 s"))).toBeUndefined();
    expect(broken(opened, closingAfter("5001 ms"))).toEqual([2]);
    expect(sequenceView(opened.model, { steps: closingAfter("6 s") }).window).toEqual({ from: 1, to: 6 });
  });

  it("counts a deadline from when an external variable is set", () => {
    const type = { ...door, variables: [{ name: "wind", external: true, range: [0, 1] }] };
    const opened = withRule({ whenever: "wind == 1", within: "5 s", eventually: "ajar" }, type);
    expect(broken(opened, [{ set: { wind: 1 }, wait: "6 s" }])).toEqual([1]);
  });

  it("does not break a rule with more faults than that tolerates", () => {
    const faulty = { ...door, events: [{ name: "push", fault: true }, { name: "pull" }] };
    const tolerating = (tolerates) => broken(withRule({ never: "wide", tolerates }, faulty), stepsOf("push", "push"));
    expect([tolerating(1), tolerating(2)]).toEqual([undefined, [2]]);
  });

  it("is not said to break a rule whose value is not known", () => {
    const type = { ...door, variables: [{ name: "n", opaque: "It is read from a file." }] };
    expect(broken(withRule({ never: "n > 1" }, type), stepsOf("push"))).toBeUndefined();
  });

  it.each([
    ["the burner", example("burner.yaml")],
    ["the kitchen", KITCHEN],
  ])("of %s breaks a rule at the last step of the run that the search has found", (_, model) => {
    const opened = open(model);
    const found = checkModel(opened.model).findings.filter(
      ({ code, loop_from, message }) =>
        code === "rule-broken" && loop_from === undefined && !/no run leads/.test(message),
    );
    expect(found).not.toEqual([]);
    for (const { name, steps } of found) {
      const { broken_rules } = opened.simulate({ steps, outlook: {} }).outlook;
      expect(broken_rules.find((each) => each.name === name).step).toBe(steps.filter(({ start }) => !start).length);
    }
  });
});

describe("a search", () => {
  it("with `whole` runs a part among those that send to it", () => {
    const parts = {
      switch: sending("open > closed: press / current", "stuck > open: kick / surge"),
      lamp: sending("dark > lit: current", "lit > blown: surge"),
    };
    const { model } = open(system(parts, { edges: [connect("switch.out", "lamp.in")] }));
    const ask = (condition, whole) => reach(model, { condition, whole }, { viewId: "M.lamp" });
    expect([ask("blown", false).answer, ask("blown", true).answer]).toEqual(["reachable", "unreachable"]);
    expect(ask("switch=open and lamp=lit", true).answer).toBe("unreachable");
    expect(() => ask("lamp=litt", true)).toThrow('Did you mean "lit"?');
    expect(() => ask("litt", true)).toThrow('Did you mean "lit"?');
    expect(ask("lit", true)).toMatchObject({
      steps: stepsOf("switch.press"),
      steps_view_id: model.outline.parts[0].id,
    });
  });

  it("with `after` goes on from a run's end, with the timers that have just started", () => {
    const { model, simulate } = timed(machine(["cold > warm: go", "cold > spare: swap", "warm > hot: +5s"]));
    const after = stepsOf("go");
    expect(reach(model, { condition: "spare", after }).answer).toBe("unreachable");
    const { steps } = reach(model, { condition: "hot", after });
    expect(steps).toEqual([{ wait: "5 s" }]);
    expect(simulate([...after, ...steps]).final).toEqual({ "": ["hot"] });
    expect(reach(model, { condition: "hot", after: [...after, { wait: "1 s" }] })).toMatchObject({
      answer: "unknown",
      caveats: [expect.stringContaining('the timer "after 5 s"')],
    });
  });
});

it("cuts a long sequence diagram into sheets that have each message once, and all the names", () => {
  const { model } = timed(
    {},
    { bell: machine(["a > a: ring / n := n + 1"], { variables: [{ name: "n", initial: 0 }] }) },
  );
  const view = sequenceView(model, { steps: Array(40).fill({ part: "bell", event: "ring" }) });
  const sheets = sequenceSheets(drawSequence(view), { width: 900, height: 600 });
  expect(sheets.flatMap((svg) => [...svg.matchAll(/<g id="(.*?)"/g)].map(([, id]) => id))).toEqual(
    view.messages.map(({ id }) => id),
  );
  for (const svg of sheets) {
    expect(svg).toContain(">bell<");
    expect(Number(/height="(.*?)"/.exec(svg)[1])).toBeLessThanOrEqual(600);
  }
});
