import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { layoutSchema } from "../../src/records/layout.ts";
import { drawView } from "../../src/render/draw-view.ts";
import { LETTERS_BY_WIDTH } from "../../src/render/text/letter-widths.ts";
import { compareViews } from "../../src/views/compare-views.ts";
import { machine } from "../support/data-machines.ts";
import { exampleViews } from "../support/example-views.ts";
import { fleet } from "../support/fleet.ts";
import { layoutFlaws } from "../support/layout-flaws.ts";
import { example, onePart, walk } from "../support/models.ts";
import { ROOT } from "../support/paths.ts";
import { folderWith } from "../support/python-models.ts";
import { randomChart } from "../support/random-charts.ts";
import { randomModel, seededRandom } from "../support/random-models.ts";
import { cycle, nestedMachine } from "../support/shapes.ts";

/** `SEEDS=20 npm test` runs twenty times as many. */
const SEEDS = Number(process.env.SEEDS ?? 1);

const layoutOf = async (view) => JSON.parse(await drawView(view, "layout")).layout;
const textOf = (element) => element.label?.lines.map(({ text }) => text).join(" ") ?? "";

/** The size in pixels of the smallest text, where the picture is fitted to 1600 by 1000. */
function smallestText({ width, height, title, nodes, edges }) {
  const labels = [title, ...[...nodes, ...edges].flatMap(({ label, details }) => [label ?? [], details ?? []].flat())];
  const sizes = labels.flatMap(({ lines }) => lines.map(({ size }) => size));
  return Math.min(...sizes) * Math.min(1600 / width, 1000 / height);
}

/** The view's elements for which nothing is drawn. */
function leftOut(view, { nodes, edges }) {
  const drawn = new Set([...nodes, ...edges].flatMap(({ id, ids }) => ids ?? id));
  const lists = ["states", "transitions", "actions", "control_nodes", "successions", "item_flows", "ports", "flows"];
  return lists.flatMap((list) => view[list] ?? []).filter(({ id }) => !drawn.has(id));
}

async function expectSound(view, name) {
  const layout = await layoutOf(view);
  expect([...layoutFlaws(layout), ...leftOut(view, layout)], name).toEqual([]);
  return layout;
}

describe("nothing touches, nothing is shared and nothing is left out", () => {
  it("in the examples, which can all be read on one screen", async () => {
    for (const [name, view] of await exampleViews())
      expect(smallestText(layoutSchema.parse(await expectSound(view, name))), name).toBeGreaterThanOrEqual(10);
  });

  it("in each view of random systems, and of their comparisons", async () => {
    const views = {
      state: (model) => model.stateView(undefined, { depth: 9 }),
      action: (model) => model.actionView(),
      system: (model) => model.systemView(undefined, { depth: 2 }),
    };
    for (let seed = 0; seed < 6 * SEEDS; seed++) {
      const before = walk(randomModel(seededRandom(seed + 1000)));
      const after = walk(randomModel(seededRandom(seed)));
      for (const [kind, viewOf] of Object.entries(views))
        await expectSound(seed % 3 ? viewOf(after) : compareViews(viewOf(before), viewOf(after)), `${kind} ${seed}`);
    }
  });

  it("in random machines with regions, history, choices and forks", async () => {
    for (let seed = 0; seed < 8 * SEEDS; seed++) {
      const chart = randomChart(seededRandom(seed), { hasPseudoStates: seed % 2 === 1 });
      await expectSound(walk(onePart(chart)).stateView(), `seed ${seed}`);
    }
  });

  it("in a comparison where an id has gone from a part to a port, or a port to another part", async () => {
    const viewOf = (seed) => walk(randomModel(seededRandom(seed))).systemView(undefined, { depth: 2 });
    for (const seed of [6, 42, 63]) await expectSound(compareViews(viewOf(seed + 1000), viewOf(seed)), `seed ${seed}`);
  });

  it("where an edge passes a caption with no room to spare", () =>
    expectSound(walk(onePart(randomChart(seededRandom(32)))).stateView(), "seed 32"));

  it("in a nested machine of 50 states", () =>
    expectSound(walk(nestedMachine(seededRandom(1), 50)).stateView(), "50 states"));
});

it.each([
  ["back to the first", (at) => `s${at + 1} > s0: abort`],
  ["on to the last", (at) => `s${at} > s105: skip`],
  ["from the first", (at) => `s0 > s${at + 1}: jump_${at}`],
  ["from the last", (at) => `s105 > s${at}: resume_${at}`],
])("lets the arrows %s of a long chain's states share a line, and nothing else", async (_, arrowAt) => {
  const lines = Array.from({ length: 105 }, (_, at) => at);
  const view = walk(
    onePart(machine([...lines.map((at) => `s${at} > s${at + 1}: next`), ...lines.map(arrowAt)])),
  ).stateView();
  const layout = await layoutOf(view);
  expect([...layoutFlaws(layout, { hasTrunks: true }), ...leftOut(view, layout)]).toEqual([]);
  expect(layoutFlaws(layout).join()).toContain("share a stretch");
});

describe("can be read on one screen:", () => {
  it("an agent of ten states, whose global transitions and fallback are each drawn once", async () => {
    const names = "greet identify classify search quote negotiate confirm pay human farewell".split(" ");
    const moveTo = (index, when) => (names[index] ? [{ to: names[index], when }] : []);
    const states = names.map((name, index) => [
      name,
      {
        transitions: [
          ...moveTo(index + 1, `the customer is ready to ${names[index + 1]}`),
          ...(index % 3 === 2 ? moveTo(index - 2, "the customer has changed their mind") : []),
        ],
      },
    ]);
    const global_transitions = [
      { to: "human", intent: "ask_for_person", priority: 100 },
      { to: "farewell", intent: "hang_up" },
    ];
    const machine = { initial: "greet", fallback: "human", max_no_transition: 3, global_transitions };
    const view = walk({ name: "Sales", states: { ...machine, states: Object.fromEntries(states) } }).stateView();
    const layout = await expectSound(view, "agent");
    const drawnFor = (word) => layout.edges.filter((edge) => textOf(edge).includes(word)).length;
    expect(["ask_for_person", "hang_up", "fallback"].map(drawnFor)).toEqual([1, 1, 1]);
    expect(smallestText(layout)).toBeGreaterThanOrEqual(10);
  });

  it("a cycle of thirty states", async () => {
    expect(smallestText(await expectSound(walk(onePart(cycle(30, "next"))).stateView(), "cycle"))).toBeGreaterThan(10);
  });

  it("a group of fifty parts, in its system view", async () => {
    const model = walk(fleet(50));
    const layout = await expectSound(model.systemView(model.outline.parts[1].id), "group");
    expect(layout.nodes.filter(({ shape }) => shape === "part")).toHaveLength(50);
    expect(smallestText(layout)).toBeGreaterThanOrEqual(10);
  });
});

it("reads a small machine from its initial state downwards", async () => {
  const { nodes } = await layoutOf(walk(example("pump-station.yaml")).stateView("PumpStation.duty_pump"));
  expect(nodes.sort((a, b) => a.y - b.y).map(textOf)).toEqual(["", "idle", "priming", "running", "faulted"]);
});

it("labels a decision's default branch", async () => {
  const { nodes, edges } = await layoutOf(walk(example("pump-station.yaml")).actionView("PumpStation.tank"));
  const branches = edges.filter(({ source }) => source === nodes.find(({ shape }) => shape === "diamond").id);
  const targetOf = ({ target }) => textOf(nodes.find(({ id }) => id === target));
  expect(branches.map((edge) => `${textOf(edge)} ${targetOf(edge)}`).sort()).toEqual([
    "[below_minimum] request_water",
    "[else] hold",
  ]);
});

it("gives the whole view beside its layout, and the same layout each time", async () => {
  const view = walk(example("oven.yaml")).stateView();
  expect(JSON.parse(await drawView(view, "layout"))).toEqual({ ...view, layout: await layoutOf(view) });
});

it("has the widths of the letters as the font has them", async () => {
  const file = join(folderWith({}), "widths.ts");
  execFileSync(process.execPath, ["--import", "tsx", "scripts/measure-font.ts", file], { cwd: ROOT });
  expect(JSON.parse(/= (.*);/.exec(readFileSync(file, "utf8"))[1])).toEqual(LETTERS_BY_WIDTH);
});
