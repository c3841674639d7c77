import { describe, expect, it } from "vitest";
import { makeTable } from "../../src/index.ts";
import { machine } from "../support/data-machines.ts";
import { prepare } from "../support/models.ts";
import { judged, regions, timed, timedBundle } from "../support/timed-models.ts";

const GATE = machine([
  "up > warning: train",
  "warning > lowering: +3s",
  "lowering > down: +8s..13s",
  "down > up: clear",
]);
const LEVEL = { variables: [{ name: "level", external: true, range: [0, 10] }] };

describe("`reachable`", () => {
  it("passes if some run leads there, and else fails without a run", () => {
    expect(judged({ reachable: "down" }, GATE).verdict).toBe("passed");
    expect(judged({ reachable: "c" }, machine(["a > b: +1s", "a > c: +2s"]))).toMatchObject({
      verdict: "failed",
      message: 'The rule "r" is broken: no run leads to "c".',
      steps: undefined,
    });
  });
});

describe("`after`, `never` and `until`", () => {
  it("holds from the first condition up to the third", () => {
    expect(judged({ after: "warning", never: "up", until: "down" }, GATE).verdict).toBe("passed");
    expect(judged({ after: "warning", never: "up" }, GATE)).toMatchObject({
      message: 'The rule "r" is broken after 2 steps and 16 s: "up" holds after "warning".',
    });
  });

  it("sees what the world sets while nothing else happens", () => {
    const { verdict, steps } = judged({ after: "level > 8", never: "level < 2" }, { ...GATE, ...LEVEL });
    expect([verdict, steps.map(({ set }) => set.level > 8)]).toEqual(["failed", [true, false]]);
  });
});

it("ends the run of a rule where the world has broken it, without a further step", () => {
  expect(judged({ after: "level > 8", never: "up" }, { ...GATE, ...LEVEL }).steps).toEqual([
    { start: {}, set: { level: 9 } },
  ]);
});

describe("`within`", () => {
  const rule = (within) => ({ whenever: "warning", within, eventually: "down" });

  it("passes at the longest delay, and says that delay below it", () => {
    expect(judged(rule("16 s"), GATE).verdict).toBe("passed");
    expect(judged(rule("15 s"), GATE)).toMatchObject({
      message:
        'The rule "r" is broken after 1 step and 15.1 s: "warning" held at 0 s, and "down" did not within 15 s. It can take 16 s.',
      steps: [{ event: "train" }, { wait: "15.1 s" }],
    });
  });

  it("knows the times of several items of one send that are on their way together", () => {
    const watched = (delay) =>
      regions(
        { link: [`on > on: tick / send beat to self after ${delay}`], dog: ["fed > fed: beat", "fed > starved: +3s"] },
        { events: [{ name: "tick", every: "1 s" }] },
      );
    expect(["1500 ms", "2500 ms"].map((delay) => watched(delay).reach("starved").answer)).toEqual([
      "unreachable",
      "reachable",
    ]);
  });

  it("fails where an input is needed", () => {
    expect(judged({ whenever: "down", within: "1 h", eventually: "up" }, GATE).message).toContain("It may never hold.");
  });

  it("does not pass because time stands still", () => {
    const spinning = machine(["idle > a: go", "a > b: +0s", "b > a: +0s", "idle > done: skip", "done > end: +1s"]);
    expect(judged({ whenever: "a", within: "1 s", eventually: "done" }, spinning)).toMatchObject({
      verdict: "failed",
      loop_from: 1,
    });
    expect(judged({ whenever: "done", within: "1 s", eventually: "end" }, spinning).verdict).toBe("unknown");
  });
});

describe("`eventually`", () => {
  const reopens = { whenever: "down", eventually: "up" };

  it("names the input that a run only waits for, and passes once that is given", () => {
    const { message, steps, loop_from } = judged(reopens, GATE);
    expect(message).toContain('The run waits for "clear", which may never come. If it is sure to, list it in `given`.');
    expect(steps.slice(loop_from)).toEqual([{ wait: "1 s" }]);
    expect(judged({ ...reopens, given: "clear" }, GATE).verdict).toBe("passed");
  });

  it("holds a given input to firing even if it can only now and then", () => {
    const blinking = machine(["a > b: +1s", "b > a: +1s", "b > done: ack"]);
    expect(judged({ whenever: "a", eventually: "done", given: "ack" }, blinking).verdict).toBe("passed");
    expect(judged({ whenever: "a", eventually: "done" }, blinking)).toMatchObject({
      steps: [{ wait: "2 s" }],
      loop_from: 0,
    });
  });

  describe("where the world can keep a given input from firing", () => {
    const KEY = { variables: [{ name: "key", external: true, type: "boolean" }] };
    const opens = (lines, given, eventually = "open") =>
      judged({ whenever: "locked", eventually, given }, machine(lines, KEY)).verdict;

    it.each(["key", "@unlocked", "event.code == 2"])("fails: by %s", (guard) => {
      expect(opens([`locked > open: push [${guard}]`], "push")).toBe("failed");
    });

    it("passes if that would bring the condition about, or let another given input fire", () => {
      expect(opens(["locked > open: push [key]"], "push", "open or not key")).toBe("passed");
      expect(opens(["locked > open: push [key]", "locked > open: pull [not key]"], ["push", "pull"])).toBe("passed");
      expect(opens(["locked > open: push [key]", "locked > open: pull [key]"], ["push", "pull"])).toBe("failed");
    });
  });

  it("can be given a timer that may never fire, by the name that its message has", () => {
    const rule = { whenever: "a", eventually: "b" };
    expect(judged(rule, machine(["a > b: +27s.."])).message).toContain('waits for "after 27 s or more in a"');
    expect(judged({ ...rule, given: "after 27 s or more in a" }, machine(["a > b: +27s.."])).verdict).toBe("passed");
  });

  it("counts no loop of inputs that would have to outrun a timer", () => {
    const nagged = machine(["a > b: +1s", "b > b: poke"]);
    const parts = { x: machine(["a > a: poke", "a > done: +1s"]), y: nagged };
    expect(judged({ whenever: "y=a", eventually: "y=b" }, {}, parts).verdict).toBe("passed");
    const { steps, loop_from } = judged({ whenever: "x=a", eventually: "x=done" }, {}, parts);
    expect(steps.slice(loop_from)).toEqual([{ wait: "1 s", part: "x", event: "poke" }]);
  });

  it("is unknown where it waits for what only unread code can bring", () => {
    const service = machine(["busy > done: ended"], { events: [{ name: "ended", opaque: "its service is not read" }] });
    const { verdict, message } = judged({ whenever: "busy", eventually: "done" }, service);
    expect([verdict, message]).toEqual(["unknown", expect.stringContaining("its service is not read")]);
  });
});

describe("a rule that never applies", () => {
  it.each([
    { after: "c", never: "b" },
    { whenever: "c", eventually: "b" },
    { whenever: "c", within: "1 s", eventually: "b" },
  ])("passes with a warning: %j", (rule) => {
    expect(judged(rule, machine(["a > b: +1s", "a > c: +2s"]))).toMatchObject({
      verdict: "passed",
      code: "rule-vacuous",
    });
  });
});

describe("a rule that is written wrongly", () => {
  it.each([
    [{ whenever: "up", never: "down" }, "has `whenever`, which goes with `eventually`"],
    [{ never: "up", after: "5 s" }, "has a time in `after`, which takes a condition"],
    [{ never: "up", until: "down" }, "has `until`, which goes with `after`"],
    [{ whenever: "up", eventually: "down", given: "trian" }, 'No transition takes "trian". Did you mean "train"?'],
    [{ whenever: "up", eventually: "down", within: 5 }, "has no unit"],
  ])("is an error: %j", (rule, message) => {
    const { errors } = prepare(timedBundle({ ...GATE, rules: [{ name: "r", ...rule }] }), { name: "M" });
    expect(errors).toMatchObject([{ message: expect.stringContaining(message) }]);
  });
});

describe("faults", () => {
  const FAULT = { events: [{ name: "fail", fault: true }] };
  const unit = machine(["good > bad: fail"], FAULT);
  const link = machine(["good > once: fail", "once > bad: fail"], FAULT);
  const parts = { a: unit, b: unit, c: unit, link };
  const never = "(a=bad and b=bad) or link=bad or (a=bad and b=bad and c=bad)";

  it("are counted across parts that have nothing else in common", () => {
    expect([1, 2].map((tolerates) => judged({ never, tolerates }, {}, parts).verdict)).toEqual(["passed", "failed"]);
  });

  it("that a timer gives need not come, so time goes on where they are not tolerated", () => {
    const type = machine(["idle > busy: go", "busy > idle: +5s"], { events: ["go", { name: "wear", fault: true }] });
    type.transitions.push({ from: "busy", targets: [], event: "wear", after: ["1 s", "2 s"] });
    const late = judged({ whenever: "busy", within: "3 s", eventually: "idle", tolerates: 0 }, type);
    expect(late.message).toContain("It can take 5 s.");
    expect(late.simulate(late.steps).steps.flatMap(({ trace }) => trace.map(({ event }) => event))).toEqual(["go"]);
    expect(judged({ always_reachable: "idle", tolerates: 0 }, type).verdict).toBe("passed");
  });

  it("leave a rule that needs one broken with none, if it tolerates none", () => {
    const rules = [{ name: "r", always_reachable: "a=bad", tolerates: 0 }];
    expect(makeTable(timed({ rules }, { a: unit }).model, "faults").rows).toEqual([["r", "", "0", ""]]);
  });

  it("are listed in their smallest sets, whatever a rule tolerates", () => {
    const rules = [
      { name: "pair", never, tolerates: 1 },
      { name: "broken", never: "a=good" },
      { name: "sound", never: "a=good and a=bad" },
      { name: "testable", reachable: "a=bad" },
      { name: "heals", whenever: "c=bad", eventually: "c=good" },
    ];
    expect(makeTable(timed({ rules }, parts).model, "faults")).toEqual({
      columns: ["Rule", "Faults", "Count", "Run"],
      rows: [
        ["pair", "a.fail, b.fail", "2", "a.fail; b.fail"],
        ["pair", "link.fail, link.fail", "2", "link.fail; link.fail"],
        ["broken", "", "0", ""],
        ["heals", "c.fail", "1", "c.fail; and then for ever: wait 1 s"],
      ],
    });
  });
});
