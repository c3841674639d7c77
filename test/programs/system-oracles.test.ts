import { execFileSync } from "node:child_process";
import { beforeAll, describe, expect, it } from "vitest";
import { resolveCheckedType } from "../../src/model/resolve-type.ts";
import { compile } from "../../src/statechart/compile.ts";
import { configurationKey } from "../../src/statechart/configuration.ts";
import { start, step } from "../../src/statechart/step.ts";
import { replay } from "../../src/system/running/replay.ts";
import { connect, onePart, system, typeOf } from "../support/models.ts";
import { PYTHON, ROOT } from "../support/paths.ts";
import { EVENTS, GUARDS, randomChart, randomSteps } from "../support/random-charts.ts";
import { seededRandom } from "../support/random-models.ts";
import { runCli } from "../support/service.ts";
import { open } from "../support/systems.ts";

/** `SEEDS=20 npm test` runs twenty times as many. */
const SEEDS = Number(process.env.SEEDS ?? 1);

/**
 * What `attempt` gives with each set of answers to the guards that it asks, in a context that remembers nothing. A guard
 * is asked anew after each action and event, and a loop is cut off once it has gone round a few times.
 */
function* everyWay(attempt, answers = {}) {
  let unanswered = "";
  let moment = 0;
  const visits = new Map();
  const taken = attempt({
    holds(name, { place }) {
      const question = `${place} ${name} ${moment}`;
      if (!(question in answers)) unanswered ||= question;
      return answers[question] ?? true;
    },
    run({ action }) {
      moment++;
      return (action.raises ?? []).map((event) => ({ event }));
    },
    assignments: () => 0,
    offer: () => moment++,
    mustStop(configuration, waiting) {
      const point = configurationKey(configuration) + (waiting?.() ?? []).map(({ event }) => event);
      visits.set(point, (visits.get(point) ?? 0) + 1);
      return visits.get(point) > 2 || visits.size > 12;
    },
  });
  if (!unanswered || taken.isCutOff) yield taken;
  else for (const value of [true, false]) yield* everyWay(attempt, { ...answers, [unanswered]: value });
}

describe("random tg-model systems", () => {
  const file = "test/fixtures/random_systems.py";
  let runs = {};
  let bundle = {};
  beforeAll(async () => {
    runs = JSON.parse(execFileSync(PYTHON, ["-B", file], { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 28 }));
    const { stdout, stderr } = await runCli(["export", `${file}:Systems`]);
    expect(stderr).toBe("");
    bundle = JSON.parse(stdout);
  });

  it("step as dispatch_event and emit_item do", () => {
    const { simulate } = open(bundle);
    const seen = { returns: 0, endless: 0 };
    for (const [name, { steps }] of Object.entries(runs)) {
      const ours = simulate(
        steps.map(({ step }) => step),
        { viewId: `Systems.${name}` },
      ).steps;
      expect(ours, name).toMatchObject(steps.map(({ step: _, ...result }) => result));
      const comesBack = ({ part, trace }) => trace.slice(1).some((entry) => entry.part === part);
      seen.returns += ours.filter(comesBack).length;
      seen.endless += ours.filter(({ outcome }) => outcome === "endless").length;
    }
    expect(seen.returns).toBeGreaterThan(50);
    expect(seen.endless).toBeGreaterThan(3);
  });

  it("pass the scenarios that tg-model has recorded, and fail them with an item too many", () => {
    const model = structuredClone(bundle);
    for (const { name, type } of model.root.parts) {
      const { interactions = [], item_kinds } = runs[name].scenario;
      if (interactions.length === 0) continue;
      model.types[type].scenarios = [
        { name: "recorded", interactions, item_kinds },
        { name: "wrong", interactions, item_kinds: [...item_kinds, "other"] },
      ];
    }
    const verdicts = open(model).scenarios();
    expect(verdicts.length).toBeGreaterThan(100);
    expect(verdicts.filter(({ name, verdict }) => verdict !== (name === "recorded" ? "passed" : "failed"))).toEqual([]);
  });
});

/** Every way to give these guards values. */
function valuations(names) {
  return names.reduce(
    (all, name) => all.flatMap((values) => [true, false].map((value) => ({ ...values, [name]: value }))),
    [{}],
  );
}

describe.each([false, true])("one random chart, with choices, forks and joins: %s", (hasPseudoStates) => {
  function chartFor(seed) {
    const random = seededRandom(seed);
    const chart = randomChart(random, { hasPseudoStates });
    // Without raised events, a step is remembered by the regions that it touches.
    if (seed % 4 > 0) {
      chart.actions = chart.actions.map((action) => action.name ?? action);
      chart.transitions = chart.transitions.filter(({ event }) => !event?.startsWith("done"));
    }
    chart.states.push({ name: "never" });
    return {
      random,
      model: onePart({ ...chart, semantics: random.pick(["bundle", "scxml", "xstate"]), guards: GUARDS }),
    };
  }

  it("is simulated as it is replayed", () => {
    for (let seed = 0; seed < 200 * SEEDS; seed++) {
      const { random, model } = chartFor(seed);
      const steps = [{ event: "a" }, ...randomSteps(random, 60, [...EVENTS, ""])];
      const replayed = replay(typeOf(model), { steps });
      const simulated = open(model).simulate(
        steps.map(({ event, guards = {} }) => ({ event, guards: { "": guards } })),
      );
      expect(
        simulated.steps.map(({ outcome, configuration }) => [outcome, configuration[""]]),
        `seed ${seed}`,
      ).toEqual(replayed.steps.map(({ outcome, to }) => [outcome, to]));
    }
  });

  it("has as many configurations as stepping the engine finds", () => {
    let compared = 0;
    for (let seed = 0; seed < 100 * SEEDS; seed++) {
      const { model } = chartFor(seed);
      const chart = compile(resolveCheckedType(typeOf(model)).machine);
      const events = new Set(
        chart.states.flatMap(({ on, doneEvents }) => [...on.keys()].filter((event) => !doneEvents.includes(event))),
      );
      const found = new Map();
      let hasLoops = false;
      let ways = 0;
      function addAll(attempt) {
        for (const { configuration, isCutOff } of hasLoops ? [] : everyWay(attempt)) {
          hasLoops = isCutOff || ++ways > 20_000;
          if (hasLoops) return;
          found.set(configurationKey(configuration), configuration);
        }
      }
      addAll((context) => start(chart, context));
      for (const configuration of found.values())
        for (const event of found.size > 1500 ? [] : events)
          addAll((context) => step(chart, configuration, event, context));
      if (found.size > 1500 || hasLoops) continue;
      expect(open(model).reach("never").configurations, `seed ${seed}`).toBe(found.size);
      compared++;
    }
    expect(compared).toBeGreaterThan(50 * SEEDS);
  });
});

const ITEMS = ["x", "y"];
const STATES = ["s0", "s1", "s2"];

/** The root has a machine too, whose guards read the parts below. */
function randomSystem(random) {
  const names = ["p", "q", "r"].slice(0, 2 + random.int(2));
  const atom = () => `${random.pick(names)}=${random.pick(STATES)}`;
  function condition(depth = 0) {
    if (depth > 1 || random.int(3) === 0) return `${random.maybe("not ", 0.2) ?? ""}${atom()}`;
    return `${random.maybe("not ", 0.2) ?? ""}(${condition(depth + 1)} ${random.pick(["and", "and", "or"])} ${condition(depth + 1)})`;
  }
  const emission = () => ({
    port: "out",
    item_kind: random.pick(ITEMS),
    [random.pick(["if", "unless"])]: random.maybe("g", 0.2),
  });
  const type = () => ({
    states: STATES.map((name, index) => ({ name, initial: index === 0 })),
    transitions: STATES.flatMap((from) =>
      random.some(["go", ...ITEMS], 1).map((event) => ({
        from,
        to: random.pick(STATES),
        event,
        guard: random.maybe("g", 0.2),
        effect: random.maybe(random.pick(["one", "two"]), event === "go" ? 0.7 : 0.25),
      })),
    ),
    actions: [
      { name: "one", emits: [emission()] },
      { name: "two", emits: [emission(), emission()] },
    ],
    // As a variable, it has one value within a step, and a plain search need try only two.
    variables: [{ name: "open", external: true, type: "boolean" }],
    guards: [{ name: "g", holds_when: "open" }],
  });
  const ends = [...names.map((name) => `${name}.`), ""];
  const root = {
    ...type(),
    guards: [{ name: "g", holds_when: condition(1) }],
    edges: random.times(4, () => connect(`${random.pick(ends)}out`, `${random.pick(ends)}in`)),
    rules: ["never", "always_reachable"].flatMap((kind) =>
      [0, 1].map((index) => ({ name: kind + index, [kind]: condition() })),
    ),
  };
  return { names, root, model: system(Object.fromEntries(names.map((name) => [name, type()])), root) };
}

/** The condition as JavaScript, which shares nothing with the product's parser. */
function holdsIn(condition, configuration) {
  const truth = condition.replace(/(\w+)=(\w+)/g, (_, part, state) => configuration[part].includes(state));
  return Function(`return ${truth.replaceAll("and", "&&").replaceAll("or", "||").replaceAll("not ", "!")}`)();
}

/** Every configuration, by trying each step from each with `simulate`. */
function plainSearch({ simulate, model }, { names }) {
  const paths = ["", ...names];
  const settings = valuations(names.map((name) => `${name}.open`));
  const isInput = (offer) => !simulate([offer]).warnings?.some(({ code }) => code === "not-an-input");
  const sends = model.outline.parts.flatMap((part, index) => {
    const { transitions, actions } = model.typeOf(part);
    const sent = actions
      .filter(({ name }) => transitions.some(({ effect }) => effect === name))
      .flatMap(({ emits }) => emits);
    const unsent = (part.flows ?? []).filter((flow) => !sent.some(({ item_kind }) => item_kind === flow.item_kind));
    return unsent.map(({ item_kind }) => ({ part: paths[index], send: item_kind, port: "out" }));
  });
  const inputs = [
    ...paths.flatMap((part) => ["go", ...ITEMS].map((event) => ({ part, event }))).filter(isInput),
    ...sends,
  ];

  const first = simulate([]).final;
  const found = new Map([[JSON.stringify(first), { configuration: first, depth: 0, next: [], steps: [] }]]);
  for (const node of found.values()) {
    const takes = (input) => simulate({ from: node.configuration, steps: [input] }).steps[0].outcome !== "no_match";
    const steps = inputs.flatMap((input) => (takes(input) ? settings.map((set) => ({ ...input, set })) : input));
    for (const step of steps) {
      const [result] = simulate({ from: node.configuration, steps: [step] }).steps;
      const key = JSON.stringify(result.configuration);
      if (!found.has(key))
        found.set(key, { configuration: result.configuration, depth: node.depth + 1, next: [], steps: [] });
      node.next.push(found.get(key));
      node.steps.push(result);
    }
  }
  return [...found.values()];
}

it("explores random systems as a plain search over simulate does", () => {
  const seen = new Set();
  for (let seed = 0; seed < 30 * SEEDS; seed++) {
    const drawn = randomSystem(seededRandom(seed));
    const opened = open(drawn.model);
    const nodes = plainSearch(opened, drawn);
    const findings = opened.findings();
    const endOf = ({ steps }) => {
      const end = JSON.stringify(opened.simulate(steps).final);
      return nodes.find(({ configuration }) => JSON.stringify(configuration) === end);
    };

    for (const { name, never, always_reachable: goal } of drawn.root.rules) {
      const wanted = new Set(nodes.filter(({ configuration }) => holdsIn(never ?? goal, configuration)));
      for (const node of goal ? wanted : [])
        for (const other of nodes) if (other.next.includes(node)) wanted.add(other);
      const bad = nodes.filter((node) => wanted.has(node) === Boolean(never));
      const finding = findings.find((each) => each.name === name);
      expect([finding?.code, finding?.steps.length], `seed ${seed}, ${name}`).toEqual([
        bad[0] && "rule-broken",
        bad[0]?.depth,
      ]);
      if (finding) expect(bad, `seed ${seed}, ${name}`).toContain(endOf(finding));
      if (never) expect(opened.reach(never).answer, `seed ${seed}`).toBe(finding ? "reachable" : "unreachable");
      seen.add(`${never ? "never" : "always"} ${Boolean(finding)}`);
    }

    const steps = nodes.flatMap((node) => node.steps);
    const isEndless = steps.some(({ outcome }) => outcome === "endless");
    const endless = findings.filter(({ code }) => code === "endless-cascade");
    expect(endless.length > 0, `seed ${seed}`).toBe(isEndless);
    for (const finding of endless)
      expect(opened.simulate(finding.steps).steps.at(-1).outcome, `seed ${seed}`).toBe("endless");
    for (const finding of findings.filter(({ code }) => code === "state-never-reached")) {
      const path = finding.part.slice(2);
      expect(
        steps.flatMap(({ trace }) => trace).filter(({ part, to }) => part === path && to.includes(finding.name)),
        `seed ${seed}`,
      ).toEqual([]);
    }
    for (const { steps: run, name, part } of findings.filter(({ code }) => code === "item-dropped")) {
      const drop = { item_kind: name, target: part.slice(2), outcome: "no_match" };
      if (!isEndless)
        expect(opened.simulate(run).steps.at(-1).trace, `seed ${seed}`).toContainEqual(expect.objectContaining(drop));
    }
    for (const { code } of findings) seen.add(code);
  }
  const kinds = [
    "never true",
    "never false",
    "always true",
    "always false",
    "endless-cascade",
    "state-never-reached",
    "item-dropped",
  ];
  expect([...seen]).toEqual(expect.arrayContaining(kinds));
});
