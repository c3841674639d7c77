import { expect, it } from "vitest";
import { WRITERS } from "../../src/formats/write-model.ts";
import { findInModel } from "../../src/index.ts";
import { example, prepare, rootPart } from "../support/models.ts";
import { seededRandom } from "../support/random-models.ts";

it.each([
  ["@startuml\n[*] --> Idle\nIdle -> Busy : go\n@enduml", /PlantUML.*stateDiagram-v2/],
  ["' A door\n@startuml door\nstate Idle {\n}\nIdle : waits\n@enduml", /PlantUML/],
  ["# Door\n\n```plantuml\n@startuml\n[*] --> Idle\n@enduml\n```", /PlantUML/],
  ["[*] --> Idle\nIdle --> Busy : go", /without its first line.*stateDiagram-v2/],
  ["```plantuml\n[*] -> Idle\n```", /PlantUML/],
  [
    'import { createMachine } from "xstate";\nexport const m = createMachine({ initial: "a" });',
    /never runs.*machine\.ts:name/,
  ],
  ['<?xml version="1.0"?>\n<xmi:XMI version="2.1"/>', /XML whose root is <XMI>/],
])("tells what %j is, and what to do", (text, message) => {
  expect(prepare(text, { name: "M" }).errors).toMatchObject([
    { code: "unknown-format", line: 1, message: expect.stringMatching(message) },
  ]);
});

const SCRAPS = [
  "<",
  ">",
  '"',
  "&",
  "{",
  "}",
  "[",
  "]",
  ",",
  "#",
  ".",
  "*",
  "\\",
  "\n",
  "null",
  "__proto__",
  "In('",
  "</state>",
  "<history>",
  "<final>",
  "\ud800",
];

/** The text with a few words, lines or characters dropped, repeated or replaced. */
function mangle(text, random) {
  const pieces = text.split(random.pick([/(?<=\n)/, /(?=["<])|(?<=")/, /\b/]));
  for (let count = 1 + random.int(3); count > 0; count--) {
    const at = random.int(pieces.length);
    const alike = pieces.filter((piece) => piece[0] === pieces[at]?.[0]);
    pieces.splice(
      at,
      random.int(2),
      ...random.pick([[], [random.pick(SCRAPS)], [random.pick(pieces)], [random.pick(alike)], [random.pick(alike)]]),
    );
  }
  return pieces.join("");
}

it.each(["turnstile.scxml", "media-player.json"])(
  "gives a model or errors with their lines, however %s is mangled",
  (name) => {
    let models = 0;
    for (let seed = 0; seed < 400 * Number(process.env.SEEDS ?? 1); seed++) {
      const text = mangle(example(name), seededRandom(seed));
      const read = prepare(text, { name: "M" });
      if (!read.ok) {
        expect(
          read.errors.filter(({ line, column }) => !line || !column),
          `seed ${seed}`,
        ).toEqual([]);
        continue;
      }
      models++;
      findInModel(read.value);
      if (read.value.outline.parts[0].has_states) {
        for (const format of ["scxml", "xstate"])
          expect(prepare(WRITERS[format](rootPart(read)).text).errors, `seed ${seed}`).toBeUndefined();
      }
    }
    expect(models).toBeGreaterThan(40);
  },
);
