import fc from "fast-check";
import { load } from "js-yaml";
import { describe, expect, it } from "vitest";
import { writeMermaid } from "../../src/formats/mermaid/write-mermaid.ts";
import { example, flawsOf, onePart, prepare, rootPart, sample, walk } from "../support/models.ts";

const ACCENTED = "café €";
const SAMPLES = {
  "bundle YAML": example("pump-station.yaml").replaceAll("priming", ACCENTED),
  "bundle JSON": JSON.stringify(load(example("pump-station.yaml").replaceAll("priming", ACCENTED)), null, 2),
  "agent YAML": example("helpdesk-agent.yaml").replace("enough", ACCENTED),
  "state diagram": example("elevator.mmd").replace("arrived", ACCENTED),
  "exact state diagram": writeMermaid(rootPart(example("oven.yaml").replaceAll("peek", ACCENTED))).text.replace(
    "#8364;",
    "€",
  ),
  flowchart: `flowchart LR\n  a[${ACCENTED}] --> b{ok}\n  b -->|yes| a\n`,
  Markdown: example("release-process.md").replace("Publish", ACCENTED),
};
const outlineOf = (source) => walk(source, { name: "M" }).outline;

describe.each(Object.entries(SAMPLES))("%s", (format, text) => {
  const forms = {
    "a byte-order mark": `\ufeff${text}`,
    "UTF-16": Buffer.from(`\ufeff${text}`, "utf16le"),
    "big-endian UTF-16": Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
    CRLF: text.replaceAll("\n", "\r\n"),
    "trailing spaces": text.replaceAll("\n", " \t\n"),
    "a path above it": `models/pump v2.txt\n\n${text}`,
    "a Windows path above it": `C:\\models\\pump.txt\n${text}`,
    "a title above it": `Draft: the pump\n\n${text}`,
    "a heading above it": `# The pump\n${text}`,
    ...(format !== "Markdown" && { "a code fence": `Here it is:\n\n\`\`\`text\n${text}\n\`\`\`\nThanks.` }),
  };
  it.each(Object.entries(forms))("reads the same with %s", (_, source) => {
    expect(outlineOf(source)).toEqual(outlineOf(text));
  });

  it("is refused in a legacy code page, at the first letter that is not UTF-8", () => {
    const above = text.slice(0, text.search(/[^\0-\x7f]/)).split("\n");
    expect(prepare(Buffer.from(text.replaceAll("\n", "\r\n"), "latin1")).errors).toMatchObject([
      {
        code: "not-text",
        message: "The file is not UTF-8. Save it as UTF-8.",
        line: above.length,
        column: above.at(-1).length + 1,
      },
    ]);
  });

  it("gives a bundle or located errors, however it is mangled", () => {
    const pieces = [
      ..."{}[]:,-#&*\"'|>\n\t;",
      "-->",
      "```",
      "null",
      "__proto__",
      "end",
      "[*]",
      "\ud800",
      "state ",
      "- ",
      "<<: ",
    ];
    const cut = fc.record({ at: fc.nat(text.length), length: fc.nat(30), put: fc.constantFrom("", ...pieces) });
    const property = fc.property(fc.array(cut, { minLength: 1, maxLength: 4 }), (cuts) => {
      const mangled = cuts.reduce(
        (rest, { at, length, put }) => rest.slice(0, at) + put + rest.slice(at + length),
        text,
      );
      const prepared = prepare(mangled, { name: "M" });
      const { ok, errors } = prepared;
      if (ok) expect(flawsOf(walk(prepared).actionView())).toEqual([]);
      else
        expect([errors.length > 0, errors.filter((error) => !error.line && error.code !== "empty")]).toEqual([
          true,
          [],
        ]);
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

it("reads JSON with comments and trailing commas, and leaves what only looks like them", () => {
  const text =
    '// top\n{"types": {"T": {"states": ["a,]", /* "x": */ "//b",],},}, "root": {"name": "M", "type": "T"}} // end';
  expect(outlineOf(text)).toEqual(outlineOf(onePart({ states: ["a,]", "//b"] })));
});

it("keeps YAML's look-alikes as names", () => {
  const names = ["on", "off", "no", "yes", "007", "1.10", "true", "0x1F", "2024-01-01"];
  expect(outlineOf(`types: {T: {states: [${names}]}}\nroot: {name: M, type: T}`)).toEqual(
    outlineOf(onePart({ states: names })),
  );
  expect(prepare("types: {T: {states: [null]}}\nroot: {name: M, type: T}").errors[0].message).toContain(
    "put it in quotes",
  );
});

it("forgives case and spaces in the format's keys and flags, and never in names", () => {
  const untidy = {
    " Types": {
      T: {
        STATES: [
          { "Name ": "Idle ", Initial: " True" },
          { name: "idle", "Is Parallel": "no" },
        ],
      },
    },
    Root: { name: "M", TYPE: "T" },
  };
  expect(outlineOf(untidy)).toEqual(outlineOf(onePart({ states: [{ name: "Idle ", initial: true }, "idle"] })));
  expect(outlineOf("FLOWCHART lr\na --> b")).toEqual(outlineOf("flowchart LR\na --> b"));
});

it("keeps line numbers under a title and inside a fence", () => {
  const broken = "types: {}\nroot: {name: M, type: T}";
  expect(
    [`path/to/file\n\n${broken}`, `text\n\`\`\`yaml\n${broken}\n\`\`\``].map((text) => prepare(text).errors[0].line),
  ).toEqual([4, 4]);
});

it("does not guess between two models in one file", () => {
  const model = JSON.stringify(onePart({}));
  expect(prepare(`\`\`\`\n${model}\n\`\`\`\n\`\`\`\n${model}\n\`\`\``).errors).toMatchObject([
    { code: "unknown-format", line: 4 },
  ]);
  expect(prepare(`a: 1\n---\nb: 2`).errors[0].message).toContain("2 YAML documents");
});

describe("a YAML file's first key", () => {
  it.each([".common", "x.common", "größe"])("may be %s", (key) => {
    const { warnings } = walk(sample("yaml-first-key-with-dot.yaml").replace(".common", key));
    expect(warnings).toMatchObject([{ code: "unknown-key", line: 1 }]);
  });

  it("is no file name above the document", () => {
    expect(walk(`pump.yaml:\n${example("pump-station.yaml")}`).warnings).toEqual([]);
  });
});

describe("a no-break space in YAML", () => {
  const gauge = (state) => `types:\n  T:\n    states:\n${state}\nroot: {name: M, type: T}\n`;

  it.each([
    ["after a key", "      - name: dry\n        initial:\u00a0true", 5, 17],
    ["after the only key", "      - name:\u00a0dry", 4, 14],
    ["as indentation", "\u00a0\u00a0\u00a0\u00a0\u00a0\u00a0- dry", 4, 1],
  ])("is read as a space %s, with a warning", (_, state, line, column) => {
    const model = walk(gauge(state));
    expect([model.stateView().states, model.warnings]).toMatchObject([
      [{ name: "dry" }],
      [{ code: "odd-space", line, column, message: expect.stringContaining("no-break space (U+00A0)") }],
    ]);
  });

  it("stays within a name, and draws no warning in a comment", () => {
    const model = walk(gauge("      - 5\u00a0mm # a\u00a0note"));
    expect([model.stateView().states[0].name, model.warnings]).toEqual(["5\u00a0mm", []]);
  });
});
