import { describe, expect, it } from "vitest";
import { splitLabel } from "../../src/formats/mermaid/transition-label.ts";
import { example, nestingIn, prepare, sample, successionsIn, transitionsIn, walk } from "../support/models.ts";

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
    ["go/stop", { event: "go/stop" }],
    ["/start", { event: "/start" }],
    ["and/ or /else /", { event: "and/ or /else /" }],
    ["GET /books/[id]/lend", { event: "GET /books/[id]/lend" }],
    ["GET /books/[id]", { event: "GET /books/[id]" }],
    ["go[ready]/run", { event: "go", guard: "ready", effect: "run" }],
    ['press "Yes / No" / close', { event: 'press "Yes / No"', effect: "close" }],
    ["take queue[0]", { event: "take queue[0]" }],
    ["rows = []", { event: "rows = []" }],
    ["ring<br/>[awake]<BR>/ open", { event: "ring", guard: "awake", effect: "open" }],
    ["ring\\n<b>twice</b>", { event: "ring twice" }],
    ["**stop** List<String> a < b", { event: "stop List<String> a < b" }],
    ["x**2 + y**2 in __init__", { event: "x**2 + y**2 in __init__" }],
    ["50%% done {manual}", { event: "50%% done {manual}" }],
    ["I/O error", { event: "I/O error" }],
    ["a &#91;b&#93; {global, priority 3}", { event: "a [b]", origin: "global", priority: 3 }],
  ])("splits the label %s", (label, pieces) => {
    expect(splitLabel(label)).toEqual(pieces);
  });

  it("refuses what Mermaid would misread, and warns of what it drops, by line", () => {
    expect(located(prepare("stateDiagram-v2\na --> b; b --> c", { name: "M" }).errors)).toEqual(["2 syntax"]);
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

describe("state diagrams as people write them", () => {
  it.each([
    [
      "label-slash-in-line-break.mmd",
      [
        ["dough risen oven hot", ""],
        ["timer rings", "open door"],
      ],
    ],
    [
      "label-slash-in-unit.mmd",
      [
        ["wind above 40 km/h", ""],
        ["wind below 20 km/h", "unroll awning"],
      ],
    ],
    [
      "label-slash-in-path.mmd",
      ["POST /books/lend", "POST /books/reserve", "cancel", "return"].map((text) => [text, ""]),
    ],
    ["comment-after-label.mmd", [["heat", ""]]],
  ])("reads the triggers and effects of %s", (file, labels) => {
    const { transitions } = read(sample(file)).stateView();
    expect(transitions.map(({ trigger, effect }) => [trigger, effect]).sort()).toEqual(labels);
  });

  it("reads a choice with an alias as one state", () => {
    const model = read(sample("choice-with-alias.mmd"));
    expect(model.stateView().states.map(({ name, kind }) => `${name}: ${kind}`)).toEqual([
      "Eaten: state",
      "Picked: state",
      "Ripe enough?: choice",
    ]);
    expect(located(model.warnings)).toEqual(["2 mermaid"]);
  });

  it("says that a name must be one word", () => {
    const advice = expect.stringMatching(/must be one word.*state "Half full" as Half_full/);
    expect(read(sample("state-name-with-space.mmd")).warnings).toMatchObject([
      { line: 3, column: 15, message: advice },
      { line: 4, column: 5, message: advice },
    ]);
  });

  it("says that a name cannot hold a hyphen", () => {
    const advice = expect.stringMatching(/cannot hold a hyphen.*state "Half-full" as Half_full/);
    expect(prepare(sample("state-name-with-hyphen.mmd"), { name: "M" }).errors).toMatchObject([
      { line: 2, message: advice },
      { line: 3, message: advice },
    ]);
  });

  it("warns of a state that two composite states name, unless it lies in both", () => {
    expect(read(sample("state-named-in-two-composites.mmd")).warnings).toMatchObject([
      { line: 8, message: expect.stringContaining('"Grazing" is named in both "Morning" and "Evening"') },
    ]);
    expect(read("stateDiagram-v2\nstate a {\n[*] --> c\nstate b {\nc --> a\n}\n}").warnings).toEqual([]);
  });

  it("reads a semicolon as the end of a line or as text, and warns where Mermaid would not", () => {
    const model = read(
      "stateDiagram-v2\na --> b;\nb --> c : stop / brake(); honk();\nc --> a : x #59; #lt;\nclassDef k fill:red;",
    );
    expect(transitionsIn(model.stateView())).toEqual(["a > b", "b > c: stop / brake(); honk()", "c > a: x ; <"]);
    expect(located(model.warnings)).toEqual(["3 mermaid", "5 not-carried-over"]);
  });

  it("reads the colons that Mermaid refuses in a text, with a warning", () => {
    const model = read(
      "stateDiagram-v2\na:::k --> b : Oven::heat\nb --> a : at 10:30\nnote left of a : Hint: wait\nb : steps:",
    );
    const view = model.stateView();
    expect([transitionsIn(view), view.states.map(({ doc }) => doc), located(model.warnings)]).toEqual([
      ["a > b: Oven::heat", "b > a: at 10:30"],
      ["Hint: wait", "steps:"],
      ["2 mermaid", "4 mermaid", "5 mermaid"],
    ]);
  });

  it("reads an action from each line of a note, and from the descriptions of a composite state", () => {
    const text =
      'stateDiagram-v2\nstate "A" as a {\nb\n}\na : do / hum\nnote left of a\n  warm; dry\n  entry / light\n  exit / dim\nend note';
    expect(read(text).stateView().states[0]).toMatchObject({
      doc: "warm; dry",
      entry_action: "light",
      do_action: "hum",
      exit_action: "dim",
    });
  });

  it("refuses composite states that nest too deeply without nested braces", () => {
    const chain = Array.from({ length: 150 }, (_, level) => `state s${level} {\ns${level + 1}\n}`);
    const errorsIn = (states) => prepare(["stateDiagram-v2", ...states].join("\n"), { name: "M" }).errors;
    expect([chain, chain.toReversed(), chain.slice(0, 90)].map(errorsIn)).toMatchObject([
      [{ code: "limit-exceeded" }],
      [{ code: "limit-exceeded" }],
      undefined,
    ]);
  });
});

describe("flowcharts", () => {
  it("leaves tags, emphasis and icons out of texts", () => {
    const view = read(sample("flowchart-markup-in-text.mmd")).actionView();
    expect(nestingIn(view)).toEqual([
      "Add sugar and pectin",
      "Boil the fruit",
      "Fill the jars to the brim",
      "Pack the crate",
    ]);
    expect(view.successions.flatMap((edge) => edge.label ?? [])).toEqual(["next day"]);
  });

  it("warns where a link swallows an `o` or `x`", () => {
    expect(read(sample("flowchart-node-named-o.mmd")).warnings).toMatchObject(
      [3, 4].map((line) => ({ line, column: 5, message: expect.stringContaining("reads `o-->` as a link") })),
    );
    expect(read("graph TD\ndough---oven").warnings).toMatchObject([
      { column: 9, message: expect.stringContaining("first letter of a name") },
    ]);
  });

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

  it.each(["::: mermaid", ":::mermaid", "::::{mermaid}", "::: {.mermaid}"])(
    "reads a block that opens with %s",
    (fence) => {
      const view = read(sample("markdown-colon-fence.md").replace("::: mermaid", fence)).stateView();
      expect(transitionsIn(view)).toEqual(["Lowered > Raised: boat", "Raised > Lowered: clear"]);
    },
  );

  it("takes a fence of colons inside another block for text", () => {
    const view = read(
      "````text\n::: mermaid\nnothing\n:::\n````\n\nSee:\n::: mermaid\ngraph TD\na:::k --> b\n:::\n",
    ).actionView();
    expect(successionsIn(view)).toEqual(["a > b"]);
  });

  describe("with a bad block", () => {
    const skipping = { name: "M", skipBadBlocks: true };
    const block = (text) => `\`\`\`mermaid\n${text}\n\`\`\`\n`;
    const partsOf = (model) => model.outline.parts.map((part) => part.name);

    it("is refused, unless such blocks are to be skipped", () => {
      const text = sample("markdown-one-bad-block.md");
      const { errors } = prepare(text, { name: "M" });
      expect(errors).toMatchObject([{ code: "syntax", line: 16, column: 9 }]);
      const model = walk(text, skipping);
      expect([partsOf(model), model.warnings]).toEqual([
        ["M", "Wheel", "Hoist"],
        [{ ...errors[0], code: "skipped-block" }],
      ]);
    });

    it("keeps the names of the good blocks' parts", () => {
      expect(partsOf(walk(block("graph TD\na[") + block("graph TD\na --> b"), skipping))).toEqual(["M", "diagram 2"]);
    });

    it("skips a block that is valid Mermaid, but no valid machine", () => {
      const twice = block("stateDiagram-v2\na --> b : go\na --> b : go {priority 1}");
      expect(located(walk(twice + block("graph TD\na --> b"), skipping).warnings)).toEqual(["4 skipped-block"]);
    });

    it("is refused if no block is good", () => {
      expect(located(prepare(block("graph TD\na[").repeat(2), skipping).errors)).toEqual(["3 syntax", "7 syntax"]);
    });
  });

  it("asks for a name where there is none", () => {
    expect(prepare("graph TD\na --> b").errors).toMatchObject([{ code: "missing-name" }]);
  });
});
