import { OUTPUT_FORMATS } from "../src/formats/format.ts";
import * as library from "../src/index.ts";
import { writePart } from "../src/queries/write-part.ts";
import { CHECK_FORMATS, TABLE_KINDS } from "../src/review/formats.ts";
import { openModel } from "../src/system/opened-model.ts";
import { machine } from "../test/support/data-machines.ts";
import { connect, onePart, soundReading, system, walk } from "../test/support/models.ts";
import { time } from "./measure.ts";

// Every job of the library, on models that are large in one way each. It finds work that grows faster than the model.

const SIZE = 800;
/** The time of a job that is quicker than this says little about how it grows. */
const LEAST_MS = 200;

const range = (length) => [...Array(length).keys()];
const cycle = (count) => range(count).map((at) => `s${at} > s${(at + 1) % count}: go`);
const lamp = ["off > on: go", "on > off: go"];
const toggles = (names, lines = lamp) => Object.fromEntries(names.map((name) => [name, machine(lines)]));
const partNames = (count) => range(count).map((at) => `p${at}`);
const inM = { event: "go" };
const inFirstPart = { part: "p0", event: "go" };

export function regions(count, eventOf, { effectOf = () => undefined, backOf = eventOf, actions = [] } = {}) {
  return onePart({
    actions,
    states: [
      { name: "all", initial: true, is_parallel: true },
      ...range(count).flatMap((at) => [
        { name: `r${at}`, parent_state: "all" },
        { name: `a${at}`, parent_state: `r${at}`, initial: true },
        { name: `b${at}`, parent_state: `r${at}` },
      ]),
    ],
    transitions: range(count).flatMap((at) => [
      { from: `a${at}`, to: `b${at}`, event: eventOf(at), effect: effectOf(at) },
      { from: `b${at}`, to: `a${at}`, event: backOf(at) },
    ]),
  });
}

const counters = (count) => range(count).map((at) => ({ name: `v${at}`, initial: 0, range: [0, 2] }));
const ownEvent = (at) => (at === 0 ? "go" : `e${at}`);

/** By name: a model of any size, an input that it takes, and a condition that it can come to. */
export const DIMENSIONS = {
  "parts that stand apart": (size) => [system(toggles(partNames(size))), inFirstPart, `p${size - 1}=on`],
  "parts in a chain": (size) => [
    system(toggles(partNames(size), ["off > on: go / send go via out", "on > off: go / send go via out"]), {
      edges: range(size - 1).map((at) => connect(`p${at}.out`, `p${at + 1}.in`)),
    }),
    inFirstPart,
    `p${size - 1}=on`,
  ],
  "parts around a hub": (size) => [
    system(
      {
        ...toggles(partNames(size), ["off > on: wake", "on > off: rest"]),
        p0: machine(["off > on: go / send wake via out", "on > off: go / send rest via out"]),
      },
      { edges: range(size - 1).map((at) => connect("p0.out", `p${at + 1}.in`)) },
    ),
    inFirstPart,
    `p${size - 1}=on`,
  ],
  "parts with a timer each": (size) => [
    system(toggles(partNames(size), ["off > on: go", "on > off: +5s"])),
    inFirstPart,
    `p${size - 1}=on`,
  ],
  states: (size) => [onePart(machine(cycle(size))), inM, `s${size - 1}`],
  "states with a timer each": (size) => [
    onePart(machine([...cycle(size), ...range(size).map((at) => `s${at} > s0: +${1 + (at % 7)}s`)])),
    inM,
    `s${size - 1}`,
  ],
  "regions with one event": (size) => [regions(size, () => "go"), inM, `b${size - 1}`],
  "regions with an event each": (size) => [regions(size, ownEvent), inM, `b${size - 1}`],
  transitions: (size) => [
    onePart(machine(range(size).map((at) => `s${at % 10} > s${(at * 7 + 1) % 10}: ${ownEvent(at)}`))),
    inM,
    "s1",
  ],
  "transitions on one event": (size) => [
    onePart(
      machine(
        range(size).map((at) => `a > a: go [n == ${at}] / n := ${(at + 1) % size}`),
        { variables: [{ name: "n", initial: 0 }] },
      ),
    ),
    inM,
    `n == ${size - 1}`,
  ],
  "variables with an event each": (size) => [
    onePart(
      machine(
        range(size).map((at) => `a > a: ${ownEvent(at)} [v${at} < 2] / v${at} := v${at} + 1`),
        { variables: counters(size) },
      ),
    ),
    inM,
    `v${size - 1} == 2`,
  ],
  "variables in one action": (size) => [
    onePart(
      machine(
        [
          `a > a: go / ${range(size)
            .map((at) => `v${at} := 2 - v${at}`)
            .join("; ")}`,
        ],
        { variables: counters(size) },
      ),
    ),
    inM,
    `v${size - 1} == 2`,
  ],
  rules: (size) => {
    const asks = [
      (state) => ({ never: `${state} and s20` }),
      (state) => ({ reachable: state }),
      (state) => ({ always_reachable: state }),
      (state) => ({ never: state }),
      (state) => ({ whenever: state, eventually: "s20", given: "go" }),
    ];
    const rules = range(size).map((at) => ({ name: `r${at}`, ...asks[at % 5](`s${at % 19}`) }));
    return [onePart(machine(cycle(30), { rules })), inM, "s29"];
  },
  scenarios: (size) => {
    const scenario = (at) => ({ name: `run${at}`, events: ["go", "go"], initial: `s${at % 20}`, final: `s${at % 19}` });
    return [onePart(machine(cycle(30), { scenarios: range(size).map(scenario) })), inM, "s29"];
  },
  requirements: (size) => {
    const requirements = range(size).map((at) => ({ name: `q${at}`, doc: "It shall turn." }));
    const rules = range(size).map((at) => ({ name: `r${at}`, reachable: `s${at % 30}`, verifies: `q${at}` }));
    const allocations = range(size).map((at) => ({ requirement: `q${at}` }));
    return [onePart(machine(cycle(30), { requirements, rules, allocations })), inM, "s29"];
  },
  actions: (size) => {
    const actions = range(size).map((at) => ({ name: `x${at}`, then: at + 1 < size ? `x${at + 1}` : undefined }));
    return [onePart(machine(lamp, { actions })), inM, "on"];
  },
};

/** The jobs on a model of this size, by name. A changed version has one more element in its dimension. */
export function jobsOn(dimension, size) {
  const [bundle, input, condition] = DIMENSIONS[dimension](size);
  const { value: model } = soundReading(bundle);
  const { value: changed } = soundReading(DIMENSIONS[dimension](size + 1)[0]);
  const run = { steps: Array(20).fill(input) };
  const written = (format) => {
    const opened = openModel(model);
    return writePart({ model: opened, part: opened.tree.outline.parts[0] }, format);
  };
  return {
    read: () => soundReading(bundle),
    views: () => ["stateView", "systemView", "actionView"].map((view) => library.toMermaid(walk(bundle)[view]())),
    simulate: () => library.simulate(model, run),
    sequence: () => library.drawView(library.sequenceView(model, run)),
    timeline: () => library.drawView(library.timelineView(model, run)),
    reach: () => library.reach(model, { condition }),
    scenarios: () => library.checkScenarios(model),
    check: () => {
      const result = library.checkModel(model, { file: "model.json" });
      return CHECK_FORMATS.map((format) => library.writeCheck(result, format));
    },
    diff: () => library.writeDiff(library.compareModels(model, changed), "markdown"),
    tests: () => library.writeTests(library.deriveTests(model), "text"),
    report: () => library.makeReport(model, { maxPictures: 0 }),
    ...Object.fromEntries(
      TABLE_KINDS.map((kind) => [`table ${kind}`, () => library.writeTable(library.makeTable(model, kind), "csv")]),
    ),
    ...Object.fromEntries(OUTPUT_FORMATS.map((format) => [`export ${format}`, () => written(format)])),
  };
}

/** A table with each dimension's slowest job, and the job that grows most. */
export async function timeDimensions(jobsAt = jobsOn) {
  const lines = [`| ${SIZE} of | slowest | grows most, from a quarter of the size |`, "|---|---|---|"];
  for (const dimension of Object.keys(DIMENSIONS)) {
    console.error(dimension);
    // The service would answer the same question from its cache, so another model warms the code.
    const [warming, small, large] = [SIZE / 8, SIZE / 4, SIZE].map((size) => jobsAt(dimension, size));
    const timed = [];
    for (const [job, work] of Object.entries(large)) {
      await warming[job]();
      const quarter = await time(small[job]);
      const ms = await time(work);
      if (ms >= LEAST_MS) console.error(`  ${job}: ${quarter.toFixed(0)} and ${ms.toFixed(0)} ms`);
      timed.push({ job, ms, growth: ms / quarter });
    }
    const [slowest] = timed.toSorted((a, b) => b.ms - a.ms);
    const [steepest] = timed.filter(({ ms }) => ms >= LEAST_MS).sort((a, b) => b.growth - a.growth);
    const grows = steepest ? `${steepest.job}, ${steepest.growth.toFixed(1)} ×` : "";
    lines.push(`| ${dimension} | ${slowest.job}, ${Math.round(slowest.ms).toLocaleString("en")} ms | ${grows} |`);
  }
  return lines.join("\n");
}
