import { describe, expect, it } from "vitest";
import { compareModels, writeDiff } from "../../src/index.ts";
import { prepare, sample } from "../support/models.ts";
import { seededRandom } from "../support/random-models.ts";
import { mixedScxml, randomInputs, randomScxml } from "../support/random-scxml.ts";
import { runHere, runInScion } from "../support/run-written.ts";
import { open } from "../support/systems.ts";

const file = (name) => sample(`${name}.scxml`);
const scxml = (inside, attributes = 'datamodel="ecmascript"') =>
  `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" ${attributes}>\n${inside}\n</scxml>`;
const data = (values) =>
  `<datamodel>${Object.entries(values)
    .map(([id, expr]) => `<data id="${id}" ${expr && `expr="${expr}"`}/>`)
    .join("")}</datamodel>`;
const errorsIn = (text) =>
  open(text)
    .findings()
    .filter(({ severity }) => severity === "error");
const verdict = (text, condition) => open(text).reach(condition).answer;
const ending = (text, ...steps) =>
  runHere(
    text,
    steps.map((step) => (typeof step === "string" ? { event: step } : step)),
  ).at(-1);
const changes = (before, after) =>
  writeDiff(compareModels(open(before).model, open(after).model), "text")
    .split("\n")
    .filter((line) => /^[+~-] /.test(line));

describe("documents that once came out wrong", () => {
  it.each([
    ["alarm-scxml-conditional-raise", ["go"], ["rejected"]],
    ["scxml-raise-inside-if", ["card"], ["open"]],
    ["scxml-parallel-done-early", ["popped"], ["boiling", "cooking", "egg", "toast", "toasted"]],
    ["scxml-parallel-done-early", ["popped", "rang"], ["served"]],
    ["scxml-counted-loop-called-endless", [], ["all", "primed", "pump", "watch"]],
    ["scxml-transition-under-root", ["go", "panic", "panic"], ["halted"]],
  ])("%s runs on %j to %j", (name, events, states) => {
    expect(ending(file(name), ...events).states).toEqual(states);
  });

  it.each([
    "scxml-raise-inside-if",
    "scxml-parallel-done-early",
    "scxml-counted-loop-called-endless",
    "scxml-transition-under-root",
    "scxml-error-event-first",
    "scxml-panel-slow-check",
  ])("%s has no error", (name) => {
    expect(errorsIn(file(name))).toEqual([]);
  });

  it("claims nothing of code that may fail", () => {
    const text = file("scxml-error-event-first");
    expect(["broken", "ready"].map((state) => verdict(text, state))).toEqual(["unknown", "unknown"]);
  });

  it("counts the strokes", () => {
    expect(ending(file("scxml-counted-loop-called-endless")).values).toEqual({ strokes: 3 });
  });

  it("finds nothing in a panel of many keys", () => {
    expect(open(file("scxml-panel-slow-check")).findings()).toEqual([]);
  });

  it("lists a changed value", () => {
    expect(changes(file("diff-scxml-data-old"), file("diff-scxml-data-new"))).toEqual([
      expect.stringMatching(/age.*20.*10/),
    ]);
  });
});

/** A machine that runs `content` on `go`, and then goes to `yes` if `cond` holds. Any error leads to `broken`. */
const probe = ({ values = {}, top = "", content = "", cond = "true", attributes }) =>
  scxml(
    `${data(values)}${top}
<state id="all"><transition event="error.execution" target="broken"/>
  <state id="a"><transition event="go" target="b">${content}<raise event="ask"/></transition></state>
  <state id="b"><transition event="ask" cond="${cond}" target="yes"/><transition event="ask" target="no"/></state>
</state>
<final id="yes"/><final id="no"/><final id="broken"/>`,
    attributes,
  );
const n = { n: "0" };

describe("verdicts", () => {
  const MARKS = { reachable: "!", unknown: "?" };
  // Each says which ends are reached for certain (!), and which may be (?). The others are proved unreachable.
  it.each([
    ["a script that fits", { values: n, content: "<script>var k = 2; if (k) n += k</script>", cond: "n == 2" }, "yes!"],
    ["a script at the top", { top: "<script>var k = 2, j = k * 2</script>", cond: "j === 4" }, "yes!"],
    [
      "JSON as content",
      { top: '<datamodel><data id="o">{"a": {"b": 1}}</data></datamodel>', cond: "o.a.b == 1" },
      "yes!",
    ],
    [
      "a member that is added",
      { values: { o: "{}" }, content: '<assign location="o.k" expr="1"/>', cond: "o.k" },
      "yes!",
    ],
    [
      "an alias of an object",
      { values: { o: "{k: 0}", p: "o" }, content: '<assign location="p.k" expr="1"/>', cond: "o.k" },
      "yes? no? broken?",
    ],
    ["a word of our own as a name", { values: { event: "1", not: "2" }, cond: "event + not == 3" }, "yes!"],
    [
      "a value of a second kind",
      { values: n, content: `<assign location="n" expr="'a'"/>`, cond: "n === 'a'" },
      "yes? no?",
    ],
    ["a division by zero", { values: n, content: '<assign location="n" expr="1 / n"/>', cond: "n > 9" }, "yes? no?"],
    ["a member of nothing", { values: { u: "" }, content: '<log expr="u.k"/>' }, "broken!"],
    ["a cond that throws", { values: { u: "" }, cond: "u.k" }, "no!"],
    ["a system variable", { content: '<assign location="_sessionid" expr="1"/>' }, "broken!"],
    ["a log of a joined text", { values: n, content: `<log expr="'n is ' + n"/>` }, "yes!"],
    [
      "opaque code that cannot reach it",
      { values: { ...n, list: "[]" }, content: "<script>list.push(1)</script>", cond: "n" },
      "no? broken?",
    ],
    [
      "a function that sets it",
      { values: n, top: "<script>function up() { n++ }</script>", content: '<log expr="up()"/>', cond: "n" },
      "yes? no? broken?",
    ],
    [
      "the host's function in a script",
      { values: n, content: "<script>beep()</script>", cond: "n" },
      "yes? no? broken?",
    ],
    ["a script in another file", { values: n, top: '<script src="lib.js"/>', cond: "n" }, "yes? no? broken?"],
    [
      "a loop",
      { values: n, content: '<foreach array="[1]" item="k"><assign location="n" expr="k"/></foreach>', cond: "n" },
      "yes? no? broken?",
    ],
    ["another data model", { values: n, cond: "n", attributes: 'datamodel="lua"' }, "yes? no? broken?"],
    ["names that nothing declares", { values: n, cond: "n == 0 &amp;&amp; !locked" }, "yes! no!"],
    ["a send to the parent", { content: '<send event="hello" target="#_parent"/>' }, "yes!"],
  ])("know what there is to know of %s", (_, parts, expected) => {
    const machine = open(probe(parts));
    const ends = ["yes", "no", "broken"].flatMap((end) => {
      const mark = MARKS[machine.reach(end).answer];
      return mark ? end + mark : [];
    });
    expect(ends.join(" ")).toBe(expected);
  });

  it.each([
    ['<onentry><send event="late" delay="1s"/></onentry>', "late", "reachable"],
    ['<onentry><send event="late" delayexpr="pause()"/></onentry>', "late", "unknown"],
    ['<invoke id="job" src="job.scxml"/>', "done.invoke.job", "unknown"],
    [
      '<invoke><content><scxml><final><onentry><send event="hi" target="#_parent"/></onentry></final></scxml></content></invoke>',
      "hi",
      "unknown",
    ],
    ["", "error.communication", "unknown"],
    ["", "error.execution", "unreachable"],
    ["", "done.state.a", "unreachable"],
    ["", "error", "reachable"],
    ["", "done", "reachable"],
  ])("tell inputs from what the platform gives: %s %s", (inside, event, expected) => {
    expect(
      verdict(scxml(`<state id="a">${inside}<transition event="${event}" target="b"/></state><final id="b"/>`), "b"),
    ).toBe(expected);
  });

  it("let an input stop a machine that keeps sending itself an event", () => {
    const text = scxml(`<state id="idle"><transition event="go" target="a"/></state>
      <state id="a"><onentry><send event="poll"/></onentry><transition event="poll" target="a"/><transition event="stop" target="b"/></state>
      <final id="b"/>`);
    expect([errorsIn(text), verdict(text, "b")]).toEqual([[], "reachable"]);
  });

  it("come to an end where a loop of opaque code may queue an error in each round", () => {
    const text = scxml(`<state id="a"><transition cond="more()" target="a"><script>work()</script></transition>
      <transition event="error.*" target="b"/></state><final id="b"/>`);
    expect([errorsIn(text), verdict(text, "b")]).toEqual([[], "unknown"]);
  });

  it("split an input's data at its thresholds", () => {
    const text = scxml(`<state id="a"><transition event="pay" target="b"/></state>
      <state id="b">
        <transition cond="_event.data.sum >= 5" target="paid"/><transition cond="_event.data.sum > 7" target="never"/>
        <transition target="a"/>
      </state><final id="paid"/><final id="never"/>`);
    expect(["paid", "never"].map((state) => verdict(text, state))).toEqual(["reachable", "unreachable"]);
  });
});

describe("a run", () => {
  it("skips the rest of a block that fails, and not the next block", () => {
    const text = scxml(`${data({ ...n, m: "0", errors: "0" })}<state id="a">
      <onentry><script>throw 1</script><assign location="n" expr="1"/></onentry>
      <onentry><assign location="m" expr="1"/></onentry>
      <transition event="error.execution"><assign location="errors" expr="errors + 1"/></transition></state>`);
    expect(ending(text).values).toEqual({ n: 0, m: 1, errors: 1 });
  });

  it("takes a cond that fails to be false, and queues the error", () => {
    const text =
      scxml(`<state id="a"><transition event="go" cond="_event.data.k > 1" target="c"/><transition event="go" target="b"/></state>
      <state id="b"><transition event="error.execution" target="broken"/></state><final id="c"/><final id="broken"/>`);
    const ends = [undefined, { k: 0 }, { k: 2 }].map((given) => ending(text, { event: "go", data: given }).states);
    expect(ends).toEqual([["broken"], ["b"], ["c"]]);
  });

  it("stays in a parallel state on a transition from a region back into it", () => {
    const text = scxml(`${data(n)}<parallel id="p"><onentry><assign location="n" expr="n + 1"/></onentry>
      <state id="a"><transition event="go" target="a"/></state><state id="b"><transition event="cross" target="a"/></state></parallel>`);
    expect(["go", "cross"].map((event) => ending(text, event).values.n)).toEqual([1, 2]);
  });

  it("does not hang on an eventless cond that fails again after each error", () => {
    const text =
      scxml(`${data({ u: "" })}<state id="a"><transition event="go" target="b"/><transition event="error" target="a"/></state>
      <state id="b"><transition cond="u.k" target="a"/></state>`);
    expect(errorsIn(text).map(({ code }) => code)).toContain("endless-cascade");
  });

  it("binds late data once, when its state is first entered", () => {
    const text = scxml(
      `<state id="a"><transition event="go" target="b"/></state>
       <state id="b">${data({ k: "5" })}<onentry><assign location="k" expr="k + 1"/></onentry><transition event="go" target="a"/></state>`,
      'datamodel="ecmascript" binding="late"',
    );
    const run = runHere(text, [{ event: "go" }, { event: "go" }, { event: "go" }]);
    expect(run.map(({ values }) => values.k)).toEqual([null, 6, 6, 7]);
  });

  it("takes what it has sent itself after what it has raised, with its data", () => {
    const text = scxml(`${data({ ...n, k: "7" })}<state id="a">
      <onentry><send event="sent" namelist="k"/><send event="raised" target="#_internal"><content expr="2"/></send></onentry>
      <transition event="raised"><assign location="n" expr="_event.data"/></transition>
      <transition event="sent"><assign location="n" expr="n * 10 + _event.data.k"/></transition></state>`);
    expect(ending(text).values.n).toBe(27);
  });
});

it.each([
  ["opaque data", data({ list: "[1, EDIT]" }), ""],
  ["a function", "<script>function f() { return EDIT }</script>", ""],
  ["data that is fetched", '<datamodel><data id="d" src="EDIT.json"/></datamodel>', ""],
  ["the spaces in a text", "", `<onentry><script>say('aSPACESb')</script></onentry>`],
  ["a service's data", "", '<invoke src="s"><param name="p" expr="EDIT"/></invoke>'],
  ["the data of an end", "", '<final id="f"><donedata><param name="p" expr="EDIT"/></donedata></final>'],
])("a comparison sees an edit of %s", (_, top, inside) => {
  const version = (count) =>
    scxml(`${top}<state id="a">${inside}</state>`.replace("EDIT", count).replace("SPACES", " ".repeat(count)));
  expect(changes(version(1), version(1))).toEqual([]);
  expect(changes(version(1), version(2))).not.toEqual([]);
});

describe("against SCION", () => {
  const withNulls = ({ states, values }) => ({
    states,
    values: Object.fromEntries(
      Object.entries(values).map(([name, value]) => [name, value === 0 ? 0 : (value ?? null)]),
    ),
  });

  it("random documents with data have the same states and values after each step", async () => {
    let compared = 0;
    const seeds = 80 * Number(process.env.SEEDS ?? 1);
    for (let seed = 0; seed < seeds; seed++) {
      const random = seededRandom(seed);
      const text = randomScxml(random, { mayFail: seed % 2 === 1 });
      const steps = randomInputs(random, 15);
      // SCION would not return from a step without end.
      const ours = runHere(text, steps);
      if (!ours) continue;
      const theirs = await runInScion(text, steps, { mayFail: true });
      expect(ours.map(withNulls), `seed ${seed}`).toEqual(theirs.map(withNulls));
      compared++;
    }
    expect(compared).toBeGreaterThan(0.8 * seeds);
  });

  it("what is certain of values of mixed kinds is true", async () => {
    const counts = { reachable: 0, unknown: 0 };
    for (let seed = 0; seed < 100; seed++) {
      const text = mixedScxml(seededRandom(seed));
      const steps = [{ event: "go" }, { event: "go" }];
      const { states, values } = withNulls((await runInScion(text, steps)).at(-1));
      const model = prepare(text, { name: "M" });
      const machine = open(model);
      const [real, other] = [states[0], states[0] === "yes2" ? "no2" : "yes2"].map((end) => machine.reach(end).answer);
      expect([real, other], `seed ${seed}`).toEqual([
        expect.not.stringMatching(/^unreachable/),
        expect.not.stringMatching(/^reachable/),
      ]);
      counts[real]++;
      const ours = withNulls(runHere(model, steps).at(-1));
      const spelled = Object.entries(ours.values).map(([name, value]) => `${name} == ${JSON.stringify(value)}`);
      const isCertain = machine.reach([ours.states[0], ...spelled].join(" and ")).answer === "reachable";
      if (isCertain) expect(values, `seed ${seed}`).toMatchObject(ours.values);
    }
    expect(counts.reachable).toBeGreaterThan(40);
  });
});

describe("code whose meaning depends on the engine", () => {
  it("may fail in a document without data, if a transition waits for that", () => {
    const text = scxml(
      `<state id="a"><transition cond="1 = 1" target="b"/><transition event="error.execution" target="c"/></state><final id="b"/><final id="c"/>`,
      "",
    );
    expect([errorsIn(text), verdict(text, "c")]).toEqual([[], "unknown"]);
  });

  it.each([
    ["function () { return 1 }", "unknown"],
    ["1 + 2", "unknown"],
    ["word", "reachable"],
    ["some words", "reachable"],
  ])("is not taken for a text where <data> holds %s", (content, expected) => {
    const text = scxml(`<datamodel><data id="v">${content}</data></datamodel>
      <state id="a"><transition cond="typeof v === 'string'" target="b"/></state><final id="b"/>`);
    expect(verdict(text, "b")).toBe(expected);
  });
});

it("a raised event that only a wildcard takes is not called unused", () => {
  const text =
    scxml(`<state id="a"><onentry><raise event="foo"/></onentry><transition event="done.invoke.x" target="a"/>
    <transition event="*" target="b"/></state><final id="b"/>`);
  expect(open(text).findings("unused-event")).toEqual([]);
});

describe("much opaque code in one step", () => {
  const many = (make) => Array.from({ length: 30 }, (_, index) => make(index));
  const around = (top, entry, attributes?) =>
    scxml(
      `${top}<state id="a"><onentry>${entry}</onentry><transition event="error.execution" target="failed"/>
        <transition event="go" target="b"/><transition event="go" target="never"/></state>
      <state id="b"><transition event="error.execution" target="never"/></state><final id="failed"/><final id="never"/>`,
      attributes,
    );
  const values = (expr) => data(Object.fromEntries(many((index) => [`v${index}`, expr])));

  it.each([
    ["data that may fail", around(values("load()"), "")],
    ["data in another language", around(values("None"), "", 'datamodel="python"')],
    [
      "a script",
      around(data({ o: "load()" }), `<script>${many((n) => `if (!o.k${n}) { o.k${n} = {} }`).join("\n")}</script>`),
    ],
  ])("leaves a proof possible: %s", (_, text) => {
    expect(["never", "failed"].map((state) => verdict(text, state))).toEqual(["unreachable", "unknown"]);
  });

  it("does not take the making of a function to fail, or to change nothing later", () => {
    const text = around(data({ n: "0", count: "function () { n++ }", step: "() => n--" }), "");
    expect(["b", "failed", "n == 1"].map((each) => verdict(text, each))).toEqual([
      "reachable",
      "unreachable",
      "unknown",
    ]);
  });
});

describe("what a machine sends itself", () => {
  const racing = (sending) =>
    scxml(`<state id="idle"><transition event="go" target="waiting">${sending}</transition></state>
      <state id="waiting"><transition event="own" target="safe"/><transition event="stop" target="broken"/></state>
      <final id="safe"/><final id="broken"/>`);

  it("comes in the same step, unless the step says that an input overtakes it", async () => {
    const text = racing('<send event="own"/>');
    expect(ending(text, "go", "stop").states).toEqual(["safe"]);
    const { answer, steps } = open(text).reach("broken");
    expect([answer, steps]).toEqual([
      "reachable",
      [
        { part: "", event: "go", guards: { "": { "own is overtaken": true } } },
        { part: "", event: "stop" },
      ],
    ]);
    expect(ending(text, ...steps).states).toEqual(["broken"]);
    const theirs = await runInScion(text, [{ event: "go", isFollowedAtOnce: true }, { event: "stop" }]);
    expect(theirs.at(-1).states).toEqual(["broken"]);
  });

  it.each(['<raise event="own"/>', '<send event="own" target="#_internal"/>'])(
    "is not overtaken after %s",
    (raising) => {
      expect(verdict(racing(raising), "broken")).toBe("unreachable");
    },
  );

  it("may still come after the input, even under a name that no input has", () => {
    const text =
      scxml(`<state id="a"><onentry><send event="done.state.x"/></onentry><transition event="go" target="b"/></state>
      <state id="b"><transition event="done.state.x" target="c"/></state><final id="c"/>`);
    expect(verdict(text, "c")).toBe("unknown");
  });

  it("can go round for ever, and the search still proves what never happens", () => {
    const text = scxml(`<state id="a"><onentry><send event="tick"/></onentry><transition event="tick" target="a"/>
      <transition event="stop" target="b"/><transition event="stop" target="c" cond="false"/></state><final id="b"/><final id="c"/>`);
    expect(["b", "c"].map((state) => verdict(text, state))).toEqual(["reachable", "unreachable"]);
    expect(open(text).findings("endless-cascade")).toEqual([]);
  });
});

it("a final state at the top runs its exit actions, as in SCION", async () => {
  const text = scxml(`${data({ n: "0" })}<state id="a"><transition event="go" target="end"/></state>
    <final id="end"><onexit><assign location="n" expr="n + 1"/></onexit></final>`);
  expect((await runInScion(text, [{ event: "go" }])).at(-1).values).toEqual({ n: 1 });
  expect(ending(text, "go", "go")).toEqual({ states: ["end"], values: { n: 1 } });
  expect(verdict(text, "end and n == 0")).toBe("unreachable");
});

it("runs the effects of transitions that are taken together in document order, as SCION does", async () => {
  const digit = (value) => `<transition event="go"><assign location="n" expr="n * 10 + ${value}"/></transition>`;
  const text = scxml(
    `${data({ n: "0" })}<parallel id="p">${digit(1)}<state id="a">${digit(2)}</state><state id="b"/></parallel>`,
  );
  expect((await runInScion(text, [{ event: "go" }])).at(-1).values).toEqual({ n: 12 });
  expect(ending(text, "go").values).toEqual({ n: 12 });
});
