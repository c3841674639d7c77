import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Graphviz } from "@hpcc-js/wasm-graphviz";
import { decodeXML } from "entities";
import { describe, expect, it } from "vitest";
import { toMermaid } from "../../src/index.ts";
import { drawView } from "../../src/render/draw-view.ts";
import { toDot } from "../../src/render/write-view.ts";
import { compareViews } from "../../src/views/compare-views.ts";
import { fleet } from "../support/fleet.ts";
import { example, nestingIn, onePart, sample, successionsIn, toggle, transitionsIn, walk } from "../support/models.ts";
import { ROOT } from "../support/paths.ts";
import { randomModel, seededRandom } from "../support/random-models.ts";
import { runCli } from "../support/service.ts";

const NAMES = [
  "<img src=x onerror=alert(1)>",
  'say "hi"',
  "C:\\",
  "\\N\\G\\n",
  "&lt; & #59;",
  "a; b",
  "[*]",
  "a / b [c]",
  "x --> y",
  "%% end",
  "`a`",
  "**b**",
  "{priority 1}",
  "direction LR",
  "待机",
  "state",
  "entry / x",
];
const SVG_TAGS = /^(svg|g|title|text|rect|circle|path|polygon|polyline|ellipse)$/;
const graphviz = await Graphviz.load();
const textsIn = (svg) => [...svg.matchAll(/<text[^>]*>([^<]*)<\/text>/g)].map(([, text]) => decodeXML(text));
const machineOf = (view) => ({
  nesting: nestingIn(view),
  transitions: transitionsIn(view),
  states: view.states
    .map(({ id: _, parent_state: _1, parent_part: _2, parent_part_id: _3, entry_sets: _4, ...rest }) =>
      JSON.stringify(rest),
    )
    .sort(),
  tags: view.transitions.map(({ priority, origin = "declared" }) => `${priority} ${origin}`).sort(),
});
const again = (view) => walk(toMermaid(view), { name: "M" });

describe.each(NAMES)("the name %s", (name) => {
  const model = walk(
    onePart(
      {
        states: [
          { name, initial: true, do_action: name, doc: name },
          { name: "inner", parent_state: name },
          { name: `${name}.`, entry_action: name },
        ],
        transitions: [{ from: name, to: `${name}.`, event: name, guard: name, effect: name }],
        actions: [name],
        decisions: [{ name: "d", branches: [{ guard: name, to: name }] }],
      },
      name,
    ),
  );

  it("stays text in an SVG, and in DOT", async () => {
    for (const view of [model.stateView(), model.actionView(), model.systemView()]) {
      for (const svg of [await drawView(view), graphviz.dot(toDot(view))]) {
        expect(textsIn(svg)).toContain(name);
        expect(svg.match(/(?<=<)\w+/g).filter((tag) => !SVG_TAGS.test(tag))).toEqual([]);
      }
    }
  });

  it("stays text as a variable's value and unit", async () => {
    const variables = [
      { name: "v", initial: name },
      { name: "w", unit: name },
    ];
    const data = walk(onePart({ variables, actions: [{ name: "act", do: `v := ${JSON.stringify(name)}` }] }));
    const view = data.actionView();
    const lines = [`v = ${JSON.stringify(name)}`, `w (${name})`, "act", `v := ${JSON.stringify(name)}`];
    for (const svg of [await drawView(view), graphviz.dot(toDot(view))]) {
      for (const line of lines) expect(textsIn(svg).join(" ")).toContain(line);
      expect(svg.match(/(?<=<)\w+/g).filter((tag) => !SVG_TAGS.test(tag))).toEqual([]);
    }
    const boxes = again(view)
      .actionView()
      .actions.map((action) => action.name.replaceAll("\n", " "));
    expect(boxes).toEqual([lines.slice(2).join(" "), ["variables", ...lines.slice(0, 2)].join(" ")]);
  });

  it("stays text in Mermaid", () => {
    expect(machineOf(again(model.stateView()).stateView())).toEqual(machineOf(model.stateView()));
    expect(successionsIn(again(model.actionView()).actionView())).toContain(`d > ${name} [${name}]`);
  });
});

it("gives Mermaid that reads into the same machine, for every example and for random machines", () => {
  const files = readdirSync(join(ROOT, "examples")).filter((file) => file.includes(".") && !file.endsWith(".py"));
  const models = [...files.map(example), ...Array.from({ length: 30 }, (_, seed) => randomModel(seededRandom(seed)))];
  for (const model of models.map((source) => walk(source, { name: "M" }))) {
    for (const { id } of model.outline.parts.filter((part) => part.has_states)) {
      const view = model.stateView(id);
      // An event's timer, or that it is a fault, reads back as part of its name.
      const transitions = view.transitions.map((each) => ({ ...each, trigger: each.trigger_text ?? each.trigger }));
      expect(machineOf(again(view).stateView()), toMermaid(view)).toEqual(machineOf({ ...view, transitions }));
    }
  }
});

it("gives DOT that Graphviz draws with every node, for random models and their comparisons", () => {
  const views = [
    (model) => model.stateView(undefined, { depth: 9 }),
    (model) => model.actionView(),
    (model) => model.systemView(),
  ];
  for (let seed = 0; seed < 15; seed++) {
    const before = walk(randomModel(seededRandom(seed)));
    const after = walk(randomModel(seededRandom(seed + 100)));
    for (const view of views.flatMap((viewOf) => [viewOf(after), compareViews(viewOf(before), viewOf(after))])) {
      const svg = decodeXML(graphviz.dot(toDot(view)));
      const nodes = view.states ?? view.actions ?? view.ports;
      expect(
        nodes.filter(({ id }) => !svg.includes(`id="${id}"`)),
        `seed ${seed}`,
      ).toEqual([]);
    }
  }
});

it("writes Mermaid's own end mark for a final state without a name", () => {
  expect(toMermaid(walk(example("elevator.mmd")).stateView())).toContain("--> [*] : decommission");
});

it("draws deep history, initial arrows with their labels, and transitions that do not leave", async () => {
  const view = walk(example("oven.yaml")).stateView();
  expect(textsIn(await drawView(view))).toEqual(
    expect.arrayContaining(["H*", "power on / self_test", "tick / measure, log {targetless}"]),
  );
});

it.each([
  ["state-description-not-drawn.mmd", ["s1", "Waiting for the tide", "Crossing the causeway"]],
  ["composite-description-not-drawn.mmd", ["wash", "Long wash"]],
  ["label-slash-in-unit.mmd", ["wind above 40 km/h", "wind below 20 km/h / unroll awning"]],
  ["label-slash-in-path.mmd", ["POST /books/lend"]],
])("draws the texts of %s as they were written", async (file, texts) => {
  const view = walk(sample(file), { name: "M" }).stateView();
  expect(textsIn(await drawView(view))).toEqual(expect.arrayContaining(texts));
});

it("leaves no loop out of a shared arrow", async () => {
  const view = walk("stateDiagram-v2\nA --> A : tick\nA --> A : tock\nA --> A", { name: "M" }).stateView();
  const svg = await drawView(view);
  expect([textsIn(svg), svg.match(/class="edge"/g).length]).toEqual([
    ["M: states", "model M, revision 1", "A", "tick", "or", "tock"],
    2,
  ]);
});

it("marks changes by signs, and says so where there is nothing to draw", async () => {
  const after = toggle("new");
  after.types.T.states.push("added");
  const before = toggle("old");
  before.types.T.states.push("removed");
  const texts = textsIn(await drawView(compareViews(walk(before).stateView(), walk(after).stateView())));
  expect(texts).toEqual(expect.arrayContaining(["+ added", "− removed", "~ go [new]", "was: go [old]", "off"]));
  expect(textsIn(await drawView(walk(toggle()).actionView()))).toContain("M has no actions.");
});

it("draws and checks from the command line, with no service", async () => {
  expect((await runCli(["draw", "state", "examples/lander.py:Lander", "--format", "mermaid"])).stdout).toContain(
    "arm [tanks_pressurized] / ignite",
  );
  expect(await runCli(["draw", "action", "examples/mind.yaml", "Mnid"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Did you mean "Mind"?'),
  });
  expect(await runCli(["check", "examples/lander.py:Lander", "--strict"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Lander: 0 errors, 0 warnings, 1 note\n"),
  });
  expect(await runCli(["check", "test/fixtures/awkward.py:Awkward"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Awkward.derived: error: The state "extra" cannot be reached'),
  });
  expect((await runCli(["check", "test/fixtures/broken.yaml"])).code).toBe(1);
});

it("has the manual's pictures as the product draws them now", () => {
  const folder = mkdtempSync(join(tmpdir(), "behavior-pictures-"));
  execFileSync(process.execPath, ["--import", "tsx", "scripts/draw-docs.ts", folder], { cwd: ROOT });
  const stale = readdirSync(folder).filter(
    (file) => readFileSync(join(folder, file), "utf8") !== readFileSync(join(ROOT, "docs", file), "utf8"),
  );
  rmSync(folder, { recursive: true });
  expect(stale, "Run `npm run pictures`.").toEqual([]);
});

it("draws a history state of a parallel state as one, and XState's own events by short names", () => {
  expect(toDot(walk(example("turnstile.scxml")).stateView())).toContain('label="H*"');
  expect(toDot(walk(example("media-player.json")).stateView())).toContain("after 5 s / beep");
});

it("folds the groups of a model that is too large to draw whole, and opens the way to one part", async () => {
  const folder = mkdtempSync(join(tmpdir(), "behavior-fleet-"));
  const file = join(folder, "fleet.json");
  writeFileSync(file, JSON.stringify(fleet(130)));
  const { stdout } = await runCli(["draw", "state", file, "--fold", "auto", "--unfold", "unit_120"]);
  rmSync(folder, { recursive: true });
  const texts = textsIn(stdout);
  expect(texts).toEqual(expect.arrayContaining(["part group_0", "50 parts inside", "part unit_121", "ev_120_1"]));
  expect(texts).not.toContain("ev_121_1");
});
