import { describe, expect, it } from "vitest";
import { sequenceView } from "../../src/index.ts";
import { sequenceMermaid } from "../../src/render/sequence-mermaid.ts";
import { sequenceSvg } from "../../src/render/sequence-svg.ts";
import { example, onePart } from "../support/models.ts";
import { open, stepsOf } from "../support/systems.ts";

const POWER = example("backup-power.yaml");
const power = open(POWER);
const ON_GENERATOR = [{ set: { "switch.mains": 120 } }, ...stepsOf("switch.measure", "generator.ignite")];
const connect = (kilowatts) => ({ part: "bus", event: "connect", data: { power: kilowatts } });

describe("the example with variables", () => {
  it("has no finding, and a scenario that passes", () => {
    expect(power.findings()).toEqual([]);
    expect(power.scenarios().map(({ verdict }) => verdict)).toEqual(["passed"]);
  });

  it("breaks two rules without its parts' own values, as its comment says", () => {
    const broken = open(POWER.replaceAll(/, values: \{.*?\}/g, "")).findings("rule-broken");
    expect(broken.map(({ name }) => name)).toEqual(["no_overload", "starter_protected"]);
  });
});

describe("a sequence diagram", () => {
  it("shows what each step sets, carries and changes", () => {
    const steps = [...ON_GENERATOR, { ...connect(25), set: { "generator.fuel": 5 } }];
    const lines = sequenceMermaid(sequenceView(power.model, { steps })).split("\n");
    expect(lines.map((line) => line.trim()).filter((line) => /=|#40;/.test(line))).toEqual([
      "outside->>p1: set switch.mains = 120",
      "Note over p2: cranking<br/>cranks = 1",
      "p2->>p1: ready#40;after_cranks#58; 1#41;",
      "outside->>p3: set generator.fuel = 5<br/>connect#40;power#58; 25#41;",
      "Note over p3: live<br/>load = 25",
    ]);
  });

  it("has an arrow for a last step that only sets", () => {
    const { messages, verdict } = sequenceView(power.model, { steps: ON_GENERATOR.slice(0, 1) });
    expect([verdict, messages]).toMatchObject(["passed", [{ step: 1, name: "", set: { "switch.mains": 120 } }]]);
  });

  it("does not say of a step whose code fails that it has no transition", () => {
    const { model } = open(
      onePart({
        states: [{ name: "idle", initial: true }],
        transitions: [{ from: "idle", to: "idle", event: "go", effect: "give_up" }],
        actions: [{ name: "give_up", do: 'fail "no"' }],
      }),
    );
    const view = sequenceView(model, { steps: [{ event: "go" }] });
    expect(view.messages).toMatchObject([{ name: "go", outcome: "raised" }]);
    expect(sequenceSvg(view)).toContain("go (code fails)");
  });

  it("keeps a value as text", () => {
    const { model } = open(
      onePart({
        variables: [{ name: "said", initial: "" }],
        states: [{ name: "idle", initial: true }],
        transitions: [{ from: "idle", to: "idle", event: "say", effect: "note" }],
        actions: [{ name: "note", do: "said := event" }],
      }),
    );
    const view = sequenceView(model, { steps: [{ event: "say", data: "<b>;\n" }] });
    expect(sequenceSvg(view)).toContain("said = &quot;&lt;b&gt;;\\n&quot;");
    expect(sequenceMermaid(view)).toContain("say#40;#34;#60;b#62;#59;#92;n#34;#41;");
  });
});

describe("an outlook", () => {
  const outlookWith = (inputs) =>
    power.simulate({ steps: [...ON_GENERATOR, connect(25)], outlook: { inputs } }).outlook;
  const connecting = (inputs) => outlookWith(inputs).inputs.find(({ step }) => step.event === "connect");

  it("tries an input with the data that is asked for, which its step then has", () => {
    expect(connecting([])).toMatchObject({ step: connect(10), outcome: "fired", fields: [{ value: 10 }] });
    expect(connecting([connect(40)])).toMatchObject({
      step: connect(40),
      outcome: "guard_failed",
      fields: [{ name: "power", value: 40, values: [10, 25, 40], unit: "kW" }],
    });
  });

  it("refuses data that the event cannot have", () => {
    expect(() => connecting([connect(7)])).toThrow('the field "power" of "connect" is one of 10, 25, 40, and 7 is not');
  });

  it("has each variable's unit", () => {
    expect(outlookWith([]).units).toEqual({
      "switch.mains": "V",
      "generator.rating": "kW",
      "generator.fuel": "%",
      "bus.load": "kW",
      "bus.limit": "kW",
    });
  });
});
