// Seeded random models whose names are hard to write as SysML, and collide across kinds.

import { onePart } from "./models.ts";
import { randomChart } from "./random-charts.ts";
import { randomModel } from "./random-models.ts";

export const HOSTILE_NAMES = [
  ...["x", "x_state", "state", "then", "first", "entry", "true", "in", "start", "done", "self", "this", "that"],
  ...["Boolean", "ScalarValues", "Parts", "Actions", "MModel", "modes", "behavior", "initial", "source", "target"],
  ...["payload", "receiver", "guard", "effect", "result", "middle", "shape", "it's", "'", "back\\", "\\n", '"'],
  ...["two\nlines", "cr\r", "tab\t", "*/ part p; /*", "//* x", "a::b", "a.b", "$", "1st", " ", "待机", "😀", "\u2028"],
];

const KEPT_KEYS = ["format", "kind", "semantics", "stable_id"];

/** The model with each name replaced. `groupOf` says which names must stay different from each other. */
function renamed(model, random, groupOf) {
  const pool = random.shuffle(HOSTILE_NAMES);
  const groups = new Map();
  function rename(name) {
    if (name.startsWith("done.state.")) return `done.state.${rename(name.slice("done.state.".length))}`;
    const names = groups.get(groupOf(name)) ?? new Map();
    groups.set(groupOf(name), names);
    if (!names.has(name)) names.set(name, pool[names.size] ?? name);
    return names.get(name);
  }
  function visit(value) {
    if (typeof value === "string") return rename(value);
    if (Array.isArray(value)) return value.map(visit);
    if (!value || typeof value !== "object") return value;
    const entries = Object.entries(value).filter(([key]) => key !== "ports");
    return Object.fromEntries(entries.map(([key, each]) => [key, KEPT_KEYS.includes(key) ? each : visit(each)]));
  }
  const types = Object.entries(model.types).map(([name, type]) => [rename(name), visit(type)]);
  return { ...model, types: Object.fromEntries(types), root: { ...visit(model.root), name: "M" } };
}

const SYSTEM_GROUPS = [/^(A|B|C|Root)$/, /^(ping|pong|data|power)$/, /^g\d$/, /^(in|out)$/, /^[pqrxy]$/, /dle|\W|_p/];

/** Several parts with connections and flows. */
export function hostileSystem(random) {
  // `$x` is an action, and must not be grouped with the states.
  const groupOf = (name) => (name === "$x" ? -1 : SYSTEM_GROUPS.findIndex((group) => group.test(name)));
  return renamed(randomModel(random), random, groupOf);
}

/** One machine with regions, history, choices, forks and joins. */
export function hostileChart(random) {
  const semantics = random.pick(["bundle", "mermaid", "tg-model", "agent", "scxml", "xstate"]);
  const chart = { ...randomChart(random, { hasPseudoStates: true }), semantics };
  const groups = [/^s\d+$/, /^[a-d]$/, /^[gh]$/];
  return renamed(onePart(chart), random, (name) => groups.findIndex((group) => group.test(name)));
}
