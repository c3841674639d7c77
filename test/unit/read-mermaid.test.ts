import { describe, expect, it } from "vitest";
import { splitLabel } from "../../src/formats/mermaid/transition-label.ts";
import { example, nestingIn, prepare, successionsIn, transitionsIn, walk } from "../support/models.ts";

const read = (text) => walk(text, { name: "M" });
const located = (problems) => problems.map(({ line, code }) => `${line} ${code}`);

describe("state diagrams", () => {
  it("reads states, regions, pseudo-states and actions", () => {
    const model = walk(example("elevator.mmd"));
    const view = model.stateView("Elevator");
    expect(nestingIn(view)).toEqual([
      "final",
      "in_service*",
      "in_service/region 1",
      "in_service/region 1/moving",
      "in_service/region 1/parked*",
      "in_service/region 2",
      "in_service/region 2/dark",
      "in_service/region 2/lit*",
      "inspect",
      "out_of_service",
    ]);
    const state = (name) => view.states.find((each) => each.name === name);
    expect([
      state("in_service").is_parallel,
      state("inspect").kind,
      state("final").kind,
      state("moving").do_action,
    ]).toEqual([true, "choice", "final", "watch_position"]);
    expect(transitionsIn(view)).toContain("parked > moving: call [doors closed] / start_motor");
    expect(model.warnings).toEqual([]);
  });

  it("names a state by its alias, and keeps descriptions and notes as its doc", () => {
    const { states } = read(
      'stateDiagram-v2\nstate "A #quot;b#quot;" as a\na : waits\nnote right of a : long',
    ).stateView();
    expect(states).toMatchObject([{ name: 'A "b"', doc: "waits\nlong" }]);
  });

  it.each([
    ["go", { event: "go" }],
    ["go [a[0] / 2 > 1] / run(x/y)", { event: "go", guard: "a[0] / 2 > 1", effect: "run(x/y)" }],
    ["[g]/e", { guard: "g", effect: "e" }],
    ["/ e", { effect: "e" }],
    ["go/stop", { event: "go", effect: "stop" }],
    ["I/O error", { event: "I/O error" }],
    ["a &#91;b&#93; {global, priority 3}", { event: "a [b]", origin: "global", priority: 3 }],
  ])("splits the label %s", (label, pieces) => {
    expect(splitLabel(label)).toEqual(pieces);
  });

  it("refuses what Mermaid would misread, and warns of what it drops, by line", () => {
    expect(located(prepare("stateDiagram-v2\na --> b : x; y", { name: "M" }).errors)).toEqual(["2 syntax"]);
    expect(located(read("stateDiagram-v2\n[*] --> a\nclassDef k fill:red").warnings)).toEqual(["3 not-carried-over"]);
  });

  it("keeps every initial arrow, with its label and at any depth", () => {
    const text = "stateDiagram-v2\n[*] --> a : sown [warm] / water\n[*] --> c\nstate b {\n[*] --> c\n}";
    const model = read(text);
    const [a, b, c] = model.stateView().states;
    const plain = { label: "", guard: "", effect: "" };
    expect([a.initial_arrows, b.is_initial, c.initial_arrows, model.warnings]).toEqual([
      [{ parent_state: null, label: "sown", guard: "warm", effect: "water" }],
      false,
      [
        { parent_state: b.id, ...plain },
        { parent_state: null, ...plain },
      ],
      [],
    ]);
  });

  it("keeps two arrows that differ only in their effects", () => {
    const view = read("stateDiagram-v2\na --> b : go / x\na --> b : go / y").stateView();
    expect(transitionsIn(view)).toEqual(["a > b: go / x", "a > b: go / y"]);
  });
});

describe("flowcharts", () => {
  it("keeps two boxes that share a text, and edges that cross subgraphs", () => {
    const view = read(
      "graph LR\nsubgraph o [Outer]\nsubgraph i [Inner]\na[Log]\nend\nend\na -->|next| d{Ok?} -->|yes| b[Log] <--> o",
    ).actionView();
    expect(nestingIn(view)).toEqual(["Log", "Outer", "Outer/Inner", "Outer/Inner/Log"]);
    expect(successionsIn(view)).toEqual(["Log > Ok?", "Log > Outer", "Ok? > Log [yes]", "Outer > Log"]);
    expect(view.successions.flatMap((edge) => edge.label ?? [])).toEqual(["next"]);
  });

  it("warns of links that are no arrows", () => {
    const model = read("flowchart TB\na --- b\nb ~~~ c");
    expect([successionsIn(model.actionView()), located(model.warnings)]).toEqual([
      ["a > b"],
      ["2 not-carried-over", "3 not-carried-over"],
    ]);
  });
});

describe("Markdown", () => {
  it("makes a part of each block", () => {
    const model = walk(example("release-process.md"), { fileName: "docs\\release.md" });
    expect(model.outline.parts.map((part) => part.name)).toEqual(["release", "Pipeline", "Change request"]);
    expect(successionsIn(model.actionView("release.Pipeline"))).toContain("All green? > Publish [yes]");
  });

  it("makes the only diagram the root, and skips other kinds with a warning", () => {
    const model = read(
      "```mermaid\nsequenceDiagram\nA->>B: hi\n```\n\n```rust\nfn x() {}\n```\n\n~~~mermaid\ngraph TD\na --> b\n~~~\n",
    );
    expect([model.outline.parts.length, located(model.warnings)]).toEqual([1, ["2 not-carried-over"]]);
  });

  it("gives a syntax error the file's line and column, even in a list", () => {
    const { errors } = prepare("# T\n\n1. Step\n\n   ```mermaid\n   flowchart TB\n   a --> --> b\n   ```\n");
    expect(errors[0]).toMatchObject({ code: "syntax", line: 7, column: 10 });
  });

  it("asks for a name where there is none", () => {
    expect(prepare("graph TD\na --> b").errors).toMatchObject([{ code: "missing-name" }]);
  });
});
