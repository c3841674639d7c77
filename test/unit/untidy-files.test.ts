import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import fc from "fast-check";
import { load } from "js-yaml";
import { describe, expect, it } from "vitest";
import { example, flawsOf, onePart, prepare, walk } from "../support/models.ts";

const ACCENTED = "café €";
const SAMPLES = {
  "bundle YAML": example("pump-station.yaml").replaceAll("priming", ACCENTED),
  "bundle JSON": JSON.stringify(load(example("pump-station.yaml").replaceAll("priming", ACCENTED)), null, 2),
  "agent YAML": example("helpdesk-agent.yaml").replace("enough", ACCENTED),
  "state diagram": example("elevator.mmd").replace("arrived", ACCENTED),
  flowchart: `flowchart LR\n  a[${ACCENTED}] --> b{ok}\n  b -->|yes| a\n`,
  Markdown: example("release-process.md").replace("Publish", ACCENTED),
};
const outlineOf = (source) => walk(source, { name: "M" }).outline;
const windows1252 = legacyHookDecode(
  Uint8Array.from({ length: 256 }, (_, byte) => byte),
  "windows-1252",
);

describe.each(Object.entries(SAMPLES))("%s", (format, text) => {
  const forms = {
    "a byte-order mark": `\ufeff${text}`,
    "UTF-16": Buffer.from(`\ufeff${text}`, "utf16le"),
    "big-endian UTF-16": Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
    "Windows-1252": Uint8Array.from([...text], (character) => windows1252.indexOf(character)),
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
      const { ok, errors } = prepare(mangled, { name: "M" });
      if (ok) expect(flawsOf(walk(mangled, { name: "M" }).actionView())).toEqual([]);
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
