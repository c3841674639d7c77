import { checkScenarios, compareModels, findInModel, makeTable, reach, simulate } from "../../src/index.ts";
import { contentHash } from "../../src/model/ids.ts";
import { PARTS } from "./generations.ts";

/**
 * What readers ask of a model, and the answer that the library gives for one whole revision. `part` is a number.
 * A revision has the `model` as read, its `views`, its `number`, and the model `before` it.
 */
export const QUESTIONS = {
  state: {
    weight: 8,
    request: (name, part) => ({ path: "/state-view", query: { view_id: pathOf(name, part), depth: 1 } }),
    answer: ({ views, number }, name, part) => views.stateView(pathOf(name, part), { depth: 1, revision: number }),
  },
  action: {
    weight: 8,
    request: (name, part) => ({ path: "/action-view", query: { view_id: pathOf(name, part) } }),
    answer: ({ views, number }, name, part) => views.actionView(pathOf(name, part), { revision: number }),
  },
  system: {
    weight: 1,
    request: (name) => ({ path: "/system-view", query: { view_id: name } }),
    answer: ({ views, number }, name) => views.systemView(name, { revision: number }),
  },
  table: {
    weight: 1,
    request: (name) => ({ path: "/table", query: { view_id: name, kind: "transitions" } }),
    answer: ({ model }) => makeTable(model, "transitions"),
  },
  diff: {
    weight: 1,
    request: (name) => ({ path: `/models/${name}/diff` }),
    answer: ({ model, before }) => compareModels(before, model).diff,
  },
  findings: {
    weight: 1,
    request: (name) => ({ path: "/findings", query: { view_id: name } }),
    answer: ({ model }) => ({ findings: findInModel(model), next: null }),
  },
  scenarios: {
    weight: 1,
    request: (name) => ({ path: "/scenarios", query: { view_id: name } }),
    answer: ({ model }) => ({ scenarios: checkScenarios(model), next: null }),
  },
  simulate: {
    weight: 1,
    request: (name) => ({ path: "/simulate", query: { view_id: name }, body: ONE_STEP_EACH }),
    answer: ({ model }) => simulate(model, ONE_STEP_EACH),
  },
  reach: {
    weight: 1,
    request: (name) => ({ path: "/reach", query: { view_id: name }, body: CONDITION }),
    answer: ({ model }) => reach(model, CONDITION),
  },
};

const ONE_STEP_EACH = { steps: Array.from({ length: PARTS }, (_, part) => ({ part: `p${part}`, event: "k" })) };
const CONDITION = { condition: "p2=n3 and p3=n4" };

/** A third of the numbers stand for the root. */
export const PART_NUMBERS = PARTS * 1.5;
const pathOf = (name, part) => (part < PARTS ? `${name}.p${part}` : name);

/** Blind to the order of keys. */
export function hashOfAnswer(answer) {
  const isObject = (value) => value?.constructor === Object;
  const sorted = (value) => Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b)));
  return contentHash(JSON.stringify(answer, (_, value) => (isObject(value) ? sorted(value) : value)));
}
