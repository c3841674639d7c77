import { describe, expect, it } from "vitest";
import { flowViewSchema, stateViewSchema } from "../../src/records/views.ts";
import { drawView } from "../../src/render/draw-view.ts";
import { toDot, toMermaid } from "../../src/render/write-view.ts";
import { compareViews } from "../../src/views/compare-views.ts";
import { diffRecords } from "../../src/views/diff-records.ts";
import { DIALER } from "../support/dialer.ts";
import { onePart, system, toggle, walk } from "../support/models.ts";

const dialer = walk(DIALER);

/** A machine whose one transition, and the entry of whose second state, run an action with these statements. */
function running(statements) {
  return walk(
    onePart({
      variables: [..."abcdefgh"].map((name) => ({ name, initial: 0 })),
      states: [
        { name: "off", initial: true },
        { name: "on", entry_actions: "act" },
      ],
      transitions: [{ from: "off", to: "on", event: "go", effect: "act" }],
      actions: [{ name: "act", do: statements }],
    }),
  );
}

/** The lines of each node and edge of the view's picture. */
async function linesIn(view) {
  const { nodes, edges } = JSON.parse(await drawView(view, "layout")).layout;
  return [...nodes, ...edges].map(({ label, details }) =>
    [label, details].flatMap((each) => each?.lines.map(({ text }) => text) ?? []),
  );
}

describe("a view's variables", () => {
  it("are the part's, by name, with its own values", () => {
    const own = { id: expect.any(String), parent_part: "Dialer", parent_part_id: dialer.outline.parts[0].id };
    const variables = [
      { ...own, name: "limit", type: "number", initial: 2 },
      { ...own, name: "signal", type: "number", range: [0, 100], unit: "dB", external: true },
      { ...own, name: "tries", type: "number", initial: 0, range: [0, 5] },
    ];
    expect(stateViewSchema.parse(dialer.stateView())).toEqual({ ...dialer.stateView(), variables });
    expect(flowViewSchema.parse(dialer.actionView())).toEqual({ ...dialer.actionView(), variables });
  });

  it("keep a value that is false, 0 or empty, and differ between two parts of one type", () => {
    const variables = [
      { name: "armed", initial: true, doc: "It may fire." },
      { name: "count", initial: 7 },
      { name: "mode", initial: "slow", values: ["", "slow"] },
    ];
    const parts = [
      { name: "left", type: "T", values: { armed: false, count: 0, mode: "" } },
      { name: "right", type: "T" },
    ];
    const model = walk({ types: { Root: {}, T: { variables } }, root: { name: "M", type: "Root", parts } });
    const listed = model.stateView("M", { depth: 1 }).variables;
    expect(listed.map(({ initial }) => initial)).toEqual([false, 0, "", true, 7, "slow"]);
    expect(new Set(listed.map(({ id }) => id)).size).toBe(6);
    expect(listed[0].doc).toBe("It may fire.");
    expect(model.stateView("M")).not.toHaveProperty("variables");
  });

  it("are no key of a view or of the records where there are none", () => {
    const plain = walk(toggle());
    for (const each of [plain.stateView(), plain.actionView(), ...plain.records.values()])
      expect(Object.keys(each)).not.toContain("variables");
  });

  it("stand in a note, even in a part that has nothing else", async () => {
    const note = ["variables at the start", "limit = 2", "external signal (0 to 100 dB)", "tries = 0 (0 to 5)"];
    expect(await linesIn(dialer.stateView())).toContainEqual(note);
    expect(await linesIn(dialer.actionView())).toContainEqual(note);
    const gauge = walk(system({ gauge: { variables: [{ name: "level", type: "number", unit: "m" }] } }));
    expect(await linesIn(gauge.stateView("M", { depth: 1 }))).toEqual([
      ["part gauge"],
      ["variables", "level (number in m)"],
    ]);
  });

  it("are cut short in a picture, but not those that changed", async () => {
    const variables = (last) =>
      Array.from({ length: 30 }, (_, n) => ({ name: `v${n + 10}`, initial: n < 29 ? 0 : last }));
    const [before, after] = [1, 2].map((last) => walk(onePart({ variables: variables(last) })).stateView());
    const [lines] = await linesIn(compareViews(before, after));
    expect(lines.slice(0, 3)).toEqual(["~ variables at the start", "~ v39 = 2", "v10 = 0"]);
    expect(lines.slice(-2)).toEqual(["and 10 more", "was: v39 = 1"]);
  });
});

describe("what an action sets", () => {
  it.each([
    ["a := a + 1; raise done", ["a := a + 1"]],
    ["let twice = 2 * a; b := twice; let unused = 1", ["let twice = 2 * a", "b := twice"]],
    ["if a > 1 { b := 1; raise done } else { c := 2 }", ["if a > 1 { b := 1 } else { c := 2 }"]],
    ["if a > 1 or b > 1 { raise done } else { c := 2 }", ["if not (a > 1 or b > 1) { c := 2 }"]],
    ['a := opaque("a long sentence")', ["may set a"]],
    ["a := 1; b := 1; c := 1; a := 2", ["sets a, b, c"]],
    [`a := ${"b + ".repeat(30)}1`, ["sets a"]],
    [[..."abcdefgh"].map((name) => `${name} := 1`).join("; "), ["sets a, b, c, d, e, f, …"]],
    ["raise done", undefined],
  ])("is on its transition and its state: %s", (statements, sets) => {
    const { states, transitions } = running(statements).stateView();
    expect([transitions[0].sets, states[1].entry_sets]).toEqual([sets, sets]);
  });

  it("has more room in the action's own box, whose `do` is whole", () => {
    const statements = "a := 1; b := 1; raise done; c := 1; a := 2";
    expect(running(statements).actionView().actions[0]).toMatchObject({
      do: statements,
      sets: ["a := 1", "b := 1", "c := 1", "a := 2"],
    });
  });

  it("is not said twice on an arrow whose action is named by its code", () => {
    const model = walk(
      `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">
        <datamodel><data id="n" expr="0"/></datamodel>
        <state id="a"><transition event="go" target="a"><assign location="n" expr="1"/></transition></state>
      </scxml>`,
      { name: "M" },
    );
    const [{ effect, sets }] = model.stateView().transitions;
    expect([effect, sets]).toEqual(["assign n = 1", undefined]);
    expect(model.actionView().actions).toMatchObject([{ sets: ["n := 1"] }]);
  });

  it("adds nothing to the action of a statechart without data", () => {
    const text = `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
      <state id="a"><transition event="go" target="a"><send event="on"/></transition></state>
    </scxml>`;
    expect(
      walk(text, { name: "M" })
        .actionView()
        .actions.map((action) => "do" in action),
    ).toEqual([false]);
  });

  it("is drawn below the label", async () => {
    const model = running("a := a + 1");
    const lines = await linesIn(model.stateView());
    expect(lines).toContainEqual(["go / act", "a := a + 1"]);
    expect(lines).toContainEqual(["on", "entry / act", "a := a + 1"]);
    expect(await linesIn(model.actionView())).toContainEqual(["«effect»", "act", "a := a + 1"]);
  });
});

describe("a transition's `if`", () => {
  it("is in every picture", async () => {
    const view = dialer.stateView();
    expect(await drawView(view)).toContain("[signal &gt; 20 or event.urgent]");
    expect(toDot(view)).toContain("[signal &#62; 20 or event.urgent&#93;");
    expect(toMermaid(view)).toContain("[signal #62; 20 or event.urgent]");
  });

  it("is drawn in the place of an inline guard, unless it cannot be read", async () => {
    const transitions = ["n > 1", 'opaque("a call")'].map((text, index) => {
      return { from: "on", to: "off", event: `e${index}`, guard: "<inline>", if: text };
    });
    const states = [{ name: "on", initial: true }, "off"];
    const view = walk(onePart({ variables: [{ name: "n", initial: 0 }], states, transitions })).stateView();
    expect(view.transitions.map(({ guard }) => guard)).toEqual(["<inline>", "<inline>"]);
    expect(await linesIn(view)).toEqual(expect.arrayContaining([["e0 [n > 1]"], ["e1 [<inline>]"]]));
  });
});

describe("an edit of data alone", () => {
  function changesTo(text) {
    const [before, after] = [dialer, walk(text)].map(({ records }) => [...records.values()][0]);
    return diffRecords({ part: "", part_id: "" }, before, after).map(
      (each) => `${each.change} ${each.kind} ${each.name}`,
    );
  }

  it.each([
    ["limit: 2", "limit: 1", ["updated variable limit"]],
    ["unit: dB", "unit: dBm", ["updated variable signal"]],
    ["left: 0", "left: 1", ["updated action count"]],
    ["tries := 0", "tries := 1", ["updated transition idle → calling on dial", "updated action begin"]],
  ])("is a change: %s to %s", (old, edited, changes) => {
    expect(changesTo(DIALER.replace(old, edited))).toEqual(changes);
  });

  it("is marked in a comparison, where the last variable goes too", () => {
    const [some, none] = [[{ name: "n", initial: 0 }], []].map((variables) => walk(onePart({ variables })).stateView());
    expect(compareViews(some, none).variables).toMatchObject([{ name: "n", change: "deleted" }]);
    expect(compareViews(none, some).variables).toMatchObject([{ name: "n", change: "created" }]);
  });
});
