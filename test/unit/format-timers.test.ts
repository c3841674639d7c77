import { describe, expect, it } from "vitest";
import { WRITERS } from "../../src/formats/write-model.ts";
import { readTime } from "../../src/model/time.ts";
import { machine } from "../support/data-machines.ts";
import { onePart, prepare, rootPart } from "../support/models.ts";
import { runInXState } from "../support/run-written.ts";
import { open } from "../support/systems.ts";
import { timedBundle } from "../support/timed-models.ts";
import { described, load } from "../support/xstate-modules.ts";

const answers = (opened, ...conditions) => conditions.map((condition) => opened.reach(condition).answer);
const statesAfter = (opened, steps) =>
  opened.simulate(steps).steps.map(({ configuration }) => configuration[""].at(-1));
const waits = (...times) => times.map((wait) => ({ wait }));

describe("XState", () => {
  const opened = (waiting, { named = "", top = "" } = {}) =>
    open(
      described(
        load(`setup({ ${named} }).createMachine({ id: "m", context: { base: 100, tries: 0 }, initial: "waiting", ${top}
          states: { waiting: { ${waiting} }, early: {}, late: {} } })`)[0],
      ),
    );

  it.each([
    ["a number", "50", "unreachable"],
    ["a longer number", "500", "reachable"],
    ["context that never changes", "({ context }) => context.base * 2", "unreachable"],
    ["a choice by such context", "({ context }) => (context.base > 50 ? 10 : 900)", "unreachable"],
    ["context that changes", "({ context }) => context.tries * 100", "unknown"],
    ["a call", "() => Math.random()", "unknown"],
  ])("races a named delay that is %s", (_, delay, answer) => {
    const waiting = `after: { soon: "early", 300: "late" }, on: { go: { actions: assign({ tries: 9 }) } }`;
    expect(answers(opened(waiting, { named: `delays: { soon: ${delay} }` }), "late")).toEqual([answer]);
  });

  it("says why a delay is not known", () => {
    expect(opened('after: { soon: "early", 300: "late" }').reach("early").caveats.join()).toContain(
      "its delay is not known",
    );
  });

  it("claims no run in which a timer beats a service with code, and keeps its proofs", () => {
    const racing = opened('invoke: { src: fromPromise(async () => 1) }, after: { 50: "early", 300: "late" }');
    expect(answers(racing, "early", "late")).toEqual(["unknown", "unreachable"]);
  });

  it("runs an invoked machine's timers beside its own", () => {
    const child = (delay) =>
      `invoke: { onDone: "early", src: createMachine({ id: "child", initial: "a", states: { a: { after: { ${delay}: "z" } }, z: { type: "final" } } }) }, after: { 300: "late" }`;
    expect(answers(opened(child(50)), "early", "late")).toEqual(["reachable", "unreachable"]);
    expect(answers(opened(child(500)), "early", "late")).toEqual(["unreachable", "reachable"]);
  });

  it("still takes a step that names a timer's event", () => {
    const { final, warnings } = opened('after: { 300: "late" }').simulate([{ event: "xstate.after.300.m.waiting" }]);
    expect([final, warnings.map(({ code }) => code)]).toEqual([{ "": ["late"] }, ["timer-not-due"]]);
  });

  it.each([
    ['entry: raise({ type: "ring" }, { delay: 300 }), after: { 300: "late" }', "early", "late"],
    [
      'after: { 300: "late" }, initial: "a", states: { a: { entry: raise({ type: "ring" }, { delay: 300 }) } }',
      "late",
      "early",
    ],
  ])("starts a state's timer after its entry actions, and before those inside it: %s", (waiting, winner, loser) => {
    const tied = opened(`${waiting}, on: { ring: "early" }`);
    expect(statesAfter(tied, waits("300 ms"))).toEqual([winner]);
    expect(answers(tied, winner, loser)).toEqual(["reachable", "unreachable"]);
  });

  it("reads a delay in YAML as a number", () => {
    const entry = "entry: {type: xstate.raise, params: {event: {type: ring}, delay: 300}}";
    const yaml = `id: m\ninitial: a\nstates:\n  a: {${entry}, on: {ring: b}}\n  b: {}`;
    expect(statesAfter(open(yaml), waits("299 ms", "1 ms"))).toEqual(["a", "b"]);
  });

  it("cancels only the last item with an id", () => {
    const ring = 'raise({ type: "ring" }, { delay: 300, id: "bell" })';
    const once = opened(`entry: [${ring}, cancel("bell")], on: { ring: "late" }`);
    const twice = opened(`entry: [${ring}, ${ring}, cancel("bell")], on: { ring: "late" }`);
    expect([once, twice].flatMap((each) => statesAfter(each, waits("1 s")))).toEqual(["waiting", "late"]);
    expect([once, twice].flatMap((each) => answers(each, "late"))).toEqual(["unreachable", "reachable"]);
  });

  it("finds no fault in an item that comes when nothing waits for it", () => {
    const stale = opened('entry: raise({ type: "ring" }, { delay: 300 }), on: { ring: "late", go: "early" }');
    expect(stale.findings().filter(({ code }) => code.includes("item"))).toEqual([]);
  });
});

describe("SCXML", () => {
  const opened = (entry, data = "", more = "") =>
    open(`<scxml datamodel="ecmascript"><datamodel>${data}</datamodel>
      <state id="waiting"><onentry>${entry}</onentry>${more}
        <transition event="soon" target="early"/><transition event="timeout" target="late"/></state>
      <final id="early"/><final id="late"/></scxml>`);
  const TIMEOUT = '<send event="timeout" delay="1s"/>';

  it.each([
    ['<send event="soon" delay="500ms"/>', "", "reachable unreachable"],
    ['<send event="soon" delay="1.5s"/>', "", "unreachable reachable"],
    ['<send event="soon" delay="1000ms"/>', "", "reachable unreachable"],
    [`<send event="soon" delayexpr="'.5s'"/>`, "", "reachable unreachable"],
    [
      `<assign location="d" expr="'2s'"/><send event="soon" delayexpr="d"/>`,
      `<data id="d" expr="'1ms'"/>`,
      "unreachable reachable",
    ],
    [`<send event="soon" delayexpr="d + 'ms'"/>`, '<data id="d" expr="20"/>', "reachable unreachable"],
    ['<send event="soon" id="s" delay="1ms"/><cancel sendid="s"/>', "", "unreachable reachable"],
    ['<send event="soon" delay="1ms"/><cancel sendid="none"/>', "", "reachable unreachable"],
    [
      '<send event="soon" id="s" delay="1ms"/><cancel sendidexpr="d"/>',
      `<data id="d" expr="'s'"/>`,
      "unreachable reachable",
    ],
    [
      '<send event="soon" idlocation="d" delay="1ms"/><cancel sendidexpr="d"/>',
      '<data id="d"/>',
      "unreachable reachable",
    ],
    ['<send event="soon" id="s" delay="1ms"/><cancel sendidexpr="pick()"/>', "", "unknown unknown"],
    ['<send event="soon" delay="3 weeks"/>', "", "unknown unknown"],
  ])("races %s against a timeout", (entry, data, expected) => {
    expect(answers(opened(entry + TIMEOUT, data), "early", "late").join(" ")).toBe(expected);
  });

  it("warns of a delay that it does not know", () => {
    const { warnings } = prepare(
      '<scxml name="m"><state id="a"><onentry><send event="e" delay="5"/></onentry></state></scxml>',
    );
    expect(warnings.map(({ message }) => message)).toEqual([expect.stringContaining("is no timer")]);
  });

  it("claims no run in which a timeout beats a service", () => {
    expect(answers(opened(TIMEOUT, "", '<invoke src="job.scxml"/>'), "late")).toEqual(["unknown"]);
  });

  it("gives a delayed item the data that there was when it was sent", () => {
    const entry = '<send event="got" delay="1s"><param name="n" expr="n"/></send><assign location="n" expr="2"/>';
    const ways =
      '<transition event="got" cond="_event.data.n == 2" target="wrong" type="internal"/><transition event="got" target="right" type="internal"/>';
    const sent = opened(
      entry,
      '<data id="n" expr="1"/>',
      `${ways}<state id="idle"/><state id="wrong"/><state id="right"/>`,
    );
    expect(answers(sent, "right", "wrong")).toEqual(["reachable", "unreachable"]);
  });
});

describe("a written model", () => {
  const LAMP = machine(
    [
      "off > on: push / send dim to self after 2 s as fade",
      "on > off: push / cancel fade",
      "on > low: dim",
      "low > dark: +pause",
      "dark > off: +1s..3s",
      "off > blink: tick",
      "blink > off: tick",
    ],
    {
      variables: [{ name: "pause", initial: 1500, unit: "ms" }],
      events: [{ name: "push" }, { name: "dim" }, { name: "tick", every: "10 s" }],
    },
  );
  const STEPS = [
    { event: "push" },
    ...waits("1 s"),
    { event: "push" },
    { event: "push" },
    ...waits("1999 ms", "1 ms", "1.5 s", "3 s", "2.5 s", "10 s"),
  ];
  const STATES = ["on", "on", "off", "on", "on", "low", "dark", "off", "blink", "off"];
  const write = (format, model = onePart(LAMP)) => WRITERS[format](rootPart(model));

  it.each(["scxml", "xstate", "mermaid"])("keeps its time in %s", (format) => {
    expect(statesAfter(open(onePart(LAMP)), STEPS)).toEqual(STATES);
    expect(statesAfter(open(write(format).text), STEPS)).toEqual(STATES);
  });

  it.each(["scxml", "xstate", "xstate-js", "sysml"])("warns of a window in %s", (format) => {
    expect(write(format).warnings.join()).toMatch(/(written as|it is) its end, .*after 1 s to 3 s in dark/);
  });

  it.each(["scxml", "xstate", "sysml", "mermaid"])("warns of a delay that is not known in %s", (format) => {
    const model = `<scxml name="m"><state id="a"><onentry><send event="ring" delayexpr="pause()"/></onentry>
      <transition event="ring" target="b"/></state><state id="b"/></scxml>`;
    expect(write(format, model).warnings.join()).toMatch(/not known when .*ring|delay is not known/);
  });

  it("runs as JSON in XState, with the actions that its warnings give", () => {
    const { text, warnings } = write("xstate");
    const actions = warnings.flatMap((each) => /needs the action (".+) for: /.exec(each)?.[1] ?? []);
    const [there] = load(`createMachine(${text}).provide({ actions: { ${actions} } })`);
    const steps = STEPS.map((step) => (step.wait ? { wait: `${readTime(step.wait) / 1000} ms` } : step));
    expect(runInXState(there, steps).flatMap(({ states }) => states)).toEqual(["off", ...STATES]);
  });

  it("keeps a window in Mermaid", () => {
    expect(write("mermaid").text).toContain("dark --> off : after 1 s to 3 s {timer}");
    expect(
      statesAfter(open(write("mermaid").text), [
        ...STEPS.slice(0, 7),
        { wait: "1 s", event: "after 1 s to 3 s in dark" },
      ]).at(-1),
    ).toBe("off");
  });

  it("has `accept after` in SysML, which cannot send with a delay", () => {
    const { text, warnings } = write("sysml");
    expect(text).toContain("transition first low accept after (pause / 1000) [s] then dark;");
    expect(text).toContain("transition first waiting accept after 10 [s] do send new tick() to modes then waiting;");
    expect(text).not.toContain("send new dim");
    expect(warnings.join()).toContain("SysML has no send with a delay");
  });

  it.each(["scxml", "xstate"])("keeps the timers of two parts of one type apart in %s", (format) => {
    const type = machine(["a > b: +pause"], { variables: [{ name: "pause", initial: 1, unit: "s" }] });
    const model = timedBundle({}, { x: type });
    model.root.parts.push({ name: "y", type: "x", values: { pause: 3 } });
    const { configuration } = open(write(format, model).text).simulate(waits("2 s")).steps[0];
    expect(configuration[""].join()).toMatch(/x.*\bb\b.*y.*\ba/);
  });

  it("keeps the name of XState's delay in a module, and says that JSON cannot", () => {
    const [source] = load(
      'setup({ delays: { soon: 50 } }).createMachine({ id: "m", initial: "a", states: { a: { after: { soon: "b" } }, b: {} } })',
    );
    expect(write("xstate-js", described(source)).text).toMatch(/delays: {\s+soon: 50,.*after: {\s+soon: "b"/s);
    const { text, warnings } = write("xstate", described(source));
    expect([JSON.parse(text).states.a.after, warnings]).toEqual([
      { 50: "b" },
      [expect.stringContaining("written as numbers")],
    ]);
  });
});
