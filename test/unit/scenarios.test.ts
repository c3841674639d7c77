import { describe, expect, it } from "vitest";
import { sequenceView } from "../../src/index.ts";
import { sequenceMermaid } from "../../src/render/sequence-mermaid.ts";
import { sequenceSvg } from "../../src/render/sequence-svg.ts";
import { connect, system } from "../support/models.ts";
import { machine, open, stepsOf } from "../support/systems.ts";

const parts = {
  panel: machine("idle > waiting: press [armed] / open", "waiting > idle: opened", "waiting > waiting: press / open"),
  door: machine("shut > moving: open", "moving > ajar: arrive / opened", "ajar > shut: close"),
};
const edges = [connect("panel.out", "door.in"), connect("door.out", "panel.in")];

function withScenario({ interactions, ...more }, own = parts) {
  const scenario = { name: "s", interactions: interactions?.split(" ").map((entry) => entry.split(".")), ...more };
  return open(system(own, { edges, scenarios: [scenario] }));
}

it.each([
  { interactions: "panel.press door.open door.arrive panel.opened", item_kinds: ["open", "opened"] },
  { interactions: "door.open panel.press panel.opened door.arrive" },
  { interactions: "panel.press door.open panel.press", item_kinds: ["open", "open"] },
  { item_kinds: ["open", "opened", "open"] },
  { item_kinds: [] },
])("passes %j", (scenario) => {
  const { scenarios, findings } = withScenario(scenario);
  expect(scenarios()).toMatchObject([{ name: "s", part: "", verdict: "passed", message: 'The scenario "s" passes.' }]);
  expect(findings("scenario-fails")).toEqual([]);
});

it.each([
  [{ interactions: "pannel.press" }, 'interaction 1: there is no part "pannel". Did you mean "panel"?'],
  [{ interactions: "panel.press door.opn" }, 'interaction 2: "door" has no event "opn". Did you mean "open"?'],
  [{ interactions: "panel" }, "interaction 1: an interaction is a part's path and an event."],
  [{ interactions: "door.arrive" }, 'interaction 1: "door" is in "shut", and has no transition on "arrive".'],
  [
    { interactions: "door.open" },
    'interaction 1: "door" is in "shut", and should take "open". That is no input, and nothing has sent it.',
  ],
  [
    { interactions: "panel.press door.open panel.press door.open" },
    'interaction 4: "door" is in "moving", and drops "open".',
  ],
  [
    { interactions: "door.open panel.press door.open panel.press" },
    'interaction 3: "door" is in "moving", and drops "open".',
  ],
  [{ interactions: "panel.press door.arrive" }, 'should take "arrive". Instead "door" takes "open" in "shut".'],
  [{ interactions: "panel.press" }, 'after its end: "door" takes "open" in "shut" too.'],
  [
    { interactions: "panel.press door.open", item_kinds: ["opened"] },
    'item 1: "opened" should come, but "panel" sends "open" to "door", which is in "shut".',
  ],
  [{ interactions: "panel.press door.open", item_kinds: [] }, 'lists no item 1, but "panel" sends "open"'],
  [
    { interactions: "panel.press door.open", item_kinds: ["open", "opened"] },
    'item 2: "opened" should come, and nothing more is sent.',
  ],
  [{ item_kinds: ["opened"] }, 'item 1: "opened" should come'],
])("fails %j", (scenario, message) => {
  const { scenarios, findings, simulate } = withScenario(scenario);
  expect(scenarios()).toMatchObject([{ verdict: "failed", message: expect.stringContaining(message) }]);
  const [finding, ...more] = findings("scenario-fails");
  expect([finding.name, finding.severity, more]).toEqual(["s", "error", []]);
  expect(simulate(finding.steps ?? []).warnings).toBeUndefined();
});

it("finds the guards that a scenario needs, and sends an item that no effect sends", () => {
  const refusing = { ...parts, door: machine("shut > moving: open [free]") };
  expect(withScenario({ interactions: "panel.press" }, refusing).scenarios()[0].verdict).toBe("passed");
  const driven = { ...parts, panel: { item_kinds: ["open"] } };
  expect(withScenario({ interactions: "door.open", item_kinds: ["open"] }, driven).scenarios()[0].verdict).toBe(
    "passed",
  );
});

it("holds the owner's events against its interactions, and runs one with only events alone", () => {
  const scenarios = [
    { name: "alone", events: ["open", "arrive"], final: "ajar", verifies: "req" },
    {
      name: "torn",
      events: ["open"],
      interactions: [
        ["", "open"],
        ["", "arrive"],
      ],
    },
    { name: "sends", events: ["open", "arrive"], item_kinds: ["opened"] },
    { name: "unconnected", events: ["open", "arrive"], item_kinds: [] },
  ];
  expect(open(system({ ...parts, door: { ...parts.door, scenarios } }, { edges })).scenarios()).toMatchObject([
    { part: "door", verdict: "passed", verifies: ["req"] },
    { verdict: "failed", message: expect.stringContaining('its interactions give "door" "open" and "arrive"') },
    { verdict: "passed" },
    { verdict: "passed" },
  ]);
});

it("does not pass a scenario that rests on what cannot be told", () => {
  const panel = { ...parts.panel, actions: [{ ...parts.panel.actions[0], unknown_sends: "it calls a hook" }] };
  const { scenarios, findings } = withScenario({ interactions: "panel.press door.open" }, { ...parts, panel });
  expect(scenarios()).toMatchObject([{ verdict: "unknown", message: expect.stringContaining("it calls a hook") }]);
  expect(findings("exploration-incomplete").map(({ name }) => name)).toContain("s");
});

describe("the sequence view", () => {
  const { model } = withScenario({ interactions: "panel.press door.open panel.press door.open" });
  const view = sequenceView(model, "s");

  it("has lifelines, inputs, items, state changes, the dropped item and the place of failure", () => {
    const [panel, door] = view.lifelines.map(({ id }) => id);
    expect(view).toMatchObject({
      lifelines: [
        { name: "panel", path: "panel", initial: ["idle"] },
        { name: "door", path: "door", initial: ["shut"] },
      ],
      messages: [
        { step: 1, kind: "input", source: null, target: panel, name: "press", outcome: "fired", to: ["waiting"] },
        {
          step: 1,
          kind: "item",
          source: panel,
          target: door,
          name: "open",
          outcome: "fired",
          from: ["shut"],
          to: ["moving"],
        },
        { step: 2, kind: "input" },
        { step: 2, kind: "item", outcome: "no_match" },
      ],
      verdict: "failed",
      failure: { lifeline: door, after: view.messages[3].id },
    });
    expect(new Set(view.messages.map(({ id }) => id)).size).toBe(4);
  });

  it("is written as Mermaid", () => {
    expect(
      sequenceMermaid(view)
        .split("\n")
        .map((line) => line.trim())
        .slice(3, 17),
    ).toEqual([
      "sequenceDiagram",
      "actor outside",
      "participant p1 as panel",
      "participant p2 as door",
      "Note over p1: idle",
      "Note over p2: shut",
      "outside->>p1: press",
      "Note over p1: waiting",
      "p1->>p2: open",
      "Note over p2: moving",
      "outside->>p1: press",
      "Note over p1: waiting",
      "p1-xp2: open #40;dropped#41;",
      "rect rgb(255, 235, 233)",
    ]);
  });

  it("draws any run, which fails at the first step that does not fire", () => {
    expect(sequenceView(model, { steps: stepsOf("panel.press") }).verdict).toBe("passed");
    expect(sequenceView(model, { steps: stepsOf("panel.press", "door.close") }).failure.message).toBe(
      'Step 2 fails: "door" is in "moving", and has no transition on "close".',
    );
  });

  it("keeps users' text as text", () => {
    const name = '<script>&"\u0000;\nend';
    const odd = open(
      system({ [name]: { states: [{ name, initial: true }], transitions: [{ from: name, to: name, event: name }] } }),
    );
    const drawn = sequenceView(odd.model, { steps: [{ part: name, event: name }] });
    expect(sequenceSvg(drawn)).toContain("&lt;script&gt;&amp;&quot;\u2400;");
    expect(sequenceSvg(drawn)).not.toContain("<script");
    expect(sequenceMermaid(drawn)).toContain("outside->>p1: #60;script#62;#38;#34;#0;#59;#10;end\n");
  });

  it("names the nearest scenario", () => {
    expect(() => sequenceView(model, "ss")).toThrow('Did you mean "s"?');
  });
});
