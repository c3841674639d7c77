import { describe, expect, it } from "vitest";
import { writeScxml } from "../../src/formats/scxml/write-scxml.ts";
import { replay } from "../../src/system/running/replay.ts";
import { example, onePart, prepare, rootPart, system, transitionsIn, typeOf, walk } from "../support/models.ts";
import { EVENTS, GUARDS, randomChart, randomSteps } from "../support/random-charts.ts";
import { seededRandom } from "../support/random-models.ts";
import { machine, open } from "../support/systems.ts";

const scxml = (inside, attributes = "") =>
  `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" ${attributes}>\n${inside}\n</scxml>`;
const replayed = (text, events) => replay(typeOf(text), { steps: events.map((event) => ({ event })) });

/** Each case is a document's inside, its events, and the active states at the end. */
const CASES = {
  "the first state is initial": ['<state id="a"><state id="b"/><state id="c"/></state><state id="d"/>', [], "a b"],
  "<initial> runs its actions": [
    '<state id="a"><initial><transition target="c"><raise event="go"/></transition></initial><state id="b"/><state id="c"><transition event="go" target="b"/></state></state>',
    [],
    "a b",
  ],
  "several targets and events": [
    `<state id="a"><transition event="x y" target="c e"/></state>
     <parallel id="p"><state id="r"><state id="b"/><state id="c"/></state><state id="s"><state id="d"/><state id="e"/></state></parallel>`,
    ["y"],
    "p r c s e",
  ],
  "a prefix matches whole words": [
    '<state id="a"><transition event="err" target="c"/><transition event="error" target="b"/></state><state id="b"/><state id="c"/>',
    ["error.send.failed"],
    "b",
  ],
  "a wildcard that stands first wins": [
    '<state id="a"><transition event="*" target="b"/><transition event="go" target="c"/></state><state id="b"/><state id="c"/>',
    ["go"],
    "b",
  ],
  "a wildcard takes the end of a state once": [
    `<state id="a"><transition event="done.*" target="b"/><state id="i"><transition event="go" target="f"/></state><final id="f"/></state>
     <state id="b"><transition event="*" target="c"/></state><state id="c"/>`,
    ["go"],
    "b",
  ],
  "a parallel state is done when all regions are": [
    `<parallel id="p"><transition event="done.state.p" target="end"/>
       <state id="r"><state id="a"><transition event="x" target="f"/></state><final id="f"/></state>
       <state id="s"><state id="b"><transition event="y" target="g"/></state><final id="g"/></state>
     </parallel><final id="end"/>`,
    ["x", "y"],
    "end",
  ],
  "a transition without a target keeps the inner state": [
    '<state id="a"><transition event="note"><log label="seen"/></transition><state id="b"><transition event="go" target="c"/></state><state id="c"/></state>',
    ["go", "note"],
    "a c",
  ],
  "an internal transition does not leave its source": [
    `<state id="a"><onexit><raise event="left"/></onexit><transition event="go" type="internal" target="c"/><transition event="left" target="d"/>
     <state id="b"/><state id="c"/></state><state id="d"/>`,
    ["go"],
    "a c",
  ],
  "an internal transition to its own source does": [
    '<state id="a"><onexit><raise event="left"/></onexit><transition event="go" type="internal" target="a"/><transition event="left" target="d"/></state><state id="d"/>',
    ["go"],
    "d",
  ],
  "history has a default, and then remembers": [
    `<state id="out"><transition event="in" target="h"/></state>
     <state id="a"><history id="h" type="deep"><transition target="c"/></history><transition event="out" target="out"/>
       <state id="b"/><state id="c"><state id="d"><transition event="go" target="e"/></state><state id="e"/></state></state>`,
    ["in", "go", "out", "in"],
    "a c e",
  ],
  "In() is computed": [
    `<parallel id="p"><state id="r"><state id="a"><transition cond="In('d') &amp;&amp; !In('b.1')" target="b.1"/></state><state id="b.1"/></state>
     <state id="s"><state id="c"><transition event="go" target="d"/></state><state id="d"/></state></parallel>`,
    ["other", "go"],
    "p r b.1 s d",
  ],
  "a send to the internal queue raises": [
    '<state id="a"><onentry><send event="go" target="#_internal"/></onentry><transition event="go" target="b"/></state><state id="b"/>',
    [],
    "b",
  ],
};

it.each(Object.entries(CASES))("runs and writes back: %s", (_, [inside, events, final]) => {
  const { text, warnings } = writeScxml(rootPart(scxml(inside)));
  expect(warnings).toEqual([]);
  for (const document of [scxml(inside), text]) expect(replayed(document, events).final.join(" ")).toBe(final);
});

it("runs nothing, and warns once of each kind of thing that is opaque", () => {
  const text = scxml(
    `<datamodel><data id="n" expr="0"/></datamodel>
<state id="a">
  <invoke src="timer.scxml"/>
  <transition event="go" cond="n &lt; 3" target="b">
    <assign location="n" expr="n + 1"/><log expr="process.exit()"/>
    <assign location="m" expr="0"/>
  </transition>
</state>
<state id="b"><onentry><script><![CDATA[ throw 1 < 2 ]]></script></onentry></state>`,
    'name="Counter" datamodel="ecmascript"',
  );
  const { warnings, stateView } = walk(text);
  expect(warnings.map(({ code, line, message }) => [code, line, /<\w+>/.exec(message)[0]])).toEqual([
    ["not-simulated", 4, "<invoke>"],
    ["not-simulated", 6, "<log>"],
    ["not-simulated", 7, "<assign>"],
  ]);
  expect(transitionsIn(stateView())).toEqual([
    "a > b: go [n < 3] / assign n = n + 1, log process.exit(), assign m = 0",
  ]);
  expect(stateView()).toMatchObject({
    part: { name: "Counter" },
    states: [{ do_action: "timer.scxml" }, { entry_action: "script throw 1 < 2" }],
  });
  expect(open(text).reach("b")).toMatchObject({ answer: "reachable", steps: [{ event: "go" }] });
});

it.each([
  ["a prefix", '<sc:scxml xmlns:sc="http://www.w3.org/2005/07/scxml"><sc:state id="a"/></sc:scxml>'],
  ["no namespace, below a comment", '<!-- A machine -->\n<scxml><state id="a"/></scxml>'],
  [
    "an empty line above the declaration",
    '\n<?xml version="1.0" encoding="UTF-16"?>\n<!DOCTYPE scxml>\n<scxml><state id="a"/></scxml>',
  ],
  ["a title above it", 'File: door.scxml\n<?xml version="1.0"?>\n<scxml><state id="a"/></scxml>'],
  ["a code fence", '# Door\n\n```xml\n<scxml><state id="a"/></scxml>\n```\n'],
])("reads a document with %s", (_, text) => {
  expect(replayed(text, []).final).toEqual(["a"]);
});

it.each([
  [
    scxml('<state id="a">\n  <transition target="bb"/></state><state id="b"/>'),
    "dangling-reference",
    3,
    3,
    'Did you mean "b"?',
  ],
  [scxml('<state id="a"/>\n<final id="a"/>'), "duplicate-name", 3, 1, '"a"'],
  [scxml(""), "missing-key", 1, 1, "has no <state>"],
  [scxml('<final id="a"><state id="b"/></final>'), "wrong-kind", 2, 15, "<final> cannot hold <state>"],
  [scxml('<state id="a"><history type="Deep"/><state id="b"/></state>'), "invalid-value", 2, 15, '"shallow" or "deep"'],
  [scxml('<state id="a"><transition type="local"/></state>'), "invalid-value", 2, 15, 'not "local"'],
  [scxml('<!-- a & b -->\n<state><transition cond="a && b"/>\n</state>'), "syntax", 3, 28, "Write it as `&amp;`"],
  [scxml('<state><transition cond="a < b"/></state>'), "syntax", 2, 28, "write `<` as `&lt;`"],
  [scxml('<state id="a">'), "syntax", 3, 8, "unexpected close tag"],
  [scxml('<state id="a"><onentry><raise/></onentry></state>'), "missing-key", 2, 24, "<raise>"],
  [
    `<!DOCTYPE scxml [<!ENTITY x SYSTEM "secret.txt">]>\n${scxml('<state id="&x;"/>')}`,
    "syntax",
    3,
    14,
    "No entity is expanded",
  ],
  [scxml(`${"<state>".repeat(101)}${"</state>".repeat(101)}`), "limit-exceeded", 2, 701, "MAX_NESTING"],
  [scxml(`<state>${"<if>".repeat(50_000)}`), "limit-exceeded", 2, 868, "MAX_NESTING"],
])("refuses wrong document %# with its place", (text, code, line, column, message) => {
  expect(prepare(text, { name: "M" }).errors).toMatchObject([
    { code, line, column, message: expect.stringContaining(message) },
  ]);
});

it("warns of a misspelled attribute, and not of another namespace's", () => {
  const text = scxml(`<state id="a" intial="c" xml:lang="en">
<transition event="go" targt="b"/><state id="b"/><state id="c"/></state>`);
  expect(walk(text, { name: "M" }).warnings.map(({ code, line, message }) => [code, line, message])).toEqual([
    ["unknown-key", 2, 'The attribute "intial" is unknown in <state>, and was ignored. Did you mean "initial"?'],
    ["unknown-key", 3, 'The attribute "targt" is unknown in <transition>, and was ignored. Did you mean "target"?'],
  ]);
});

it("does not take Qt Creator's layout for actions", () => {
  const text = scxml(
    `<qt:editorinfo initialGeometry="1;2"/>
     <state id="a"><qt:editorinfo geometry="3;4"/>
       <transition event="go" target="a"><qt:editorinfo movePoint="5;6"/></transition></state>`,
    'name="M" xmlns:qt="http://www.qt.io/2015/02/scxml-ext"',
  );
  const { warnings, stateView } = walk(text);
  expect(warnings).toEqual([]);
  expect(transitionsIn(stateView())).toEqual(["a > a: go"]);
});

describe("writing", () => {
  it.each(["scxml", "xstate", "bundle", "tg-model"])(
    "keeps the behavior of random %s machines, or says why not",
    (semantics) => {
      let compared = 0;
      for (let seed = 0; seed < 150; seed++) {
        const random = seededRandom(seed);
        const chart = randomChart(random, { hasPseudoStates: seed % 3 === 0 });
        const model = prepare(onePart({ ...chart, semantics, guards: GUARDS }));
        const { text, warnings } = writeScxml(rootPart(model));
        const written = typeOf(text);
        const known = (guards) =>
          Object.fromEntries(
            Object.entries(guards).filter(([name]) => written.guards.some((guard) => guard.name === name)),
          );
        const steps = [{ event: EVENTS[0] }, ...randomSteps(random, 20)].map(({ event, guards = {} }) => ({
          event,
          guards: known(guards),
        }));
        const before = replay(typeOf(model), { steps });
        if (
          warnings.some((warning) => !warning.includes("only drawn")) ||
          before.warnings?.some(({ code }) => code === "endless-step")
        )
          continue;
        expect(
          replay(written, { steps }).steps.map(({ to }) => to),
          `seed ${seed}`,
        ).toEqual(before.steps.map(({ to }) => to));
        compared++;
      }
      expect(compared).toBeGreaterThan(40);
    },
  );

  it("warns of an XState machine's end only if a transition could still fire", () => {
    const machine = { id: "m", entry: "hello", initial: "a", states: { a: { on: { go: "z" } }, z: { type: "final" } } };
    expect(writeScxml(rootPart(machine)).warnings).toEqual([]);
    expect(writeScxml(rootPart({ ...machine, on: { reset: ".a" } })).warnings).toEqual([
      `The machine's own transitions still fire after it has ended: "m".`,
    ]);
  });

  it("keeps any name", () => {
    const names = ["two words", '<a href="x">&', "1", "待机", "two_words", "-->"];
    const states = names.map((name, index) => ({ name, initial: index === 0 }));
    const transitions = names.map((name, index) => ({
      from: name,
      to: names[(index + 1) % names.length],
      event: name,
      guard: name,
      effect: name,
    }));
    const model = onePart({ states, transitions, actions: names });
    const { text } = writeScxml(rootPart(model));
    expect(transitionsIn(walk(text).stateView())).toEqual(transitionsIn(walk(model).stateView()));
    expect(text).toContain('<state id="two_words_2" bp:label="two_words">');
  });

  it("names what it cannot hold, in the text too", () => {
    const { text, warnings } = writeScxml(rootPart(example("pump-station.yaml")));
    expect(warnings.map((warning) => warning.split(":")[0])).toEqual([
      "Connections are left out",
      "Activity flows are left out",
      "What actions send to other parts is left out",
      "Scenarios are left out",
      "A state's `do` activity is left out",
      "Several parts are written as regions of one machine, and each gets every event",
    ]);
    expect(text).toContain('<!-- Scenarios are left out: "normal_fill". -->');
    expect(() => writeScxml(rootPart(system({ a: machine("x > y: go") }), 0))).toThrow('"M" has no state machine');
  });
});
