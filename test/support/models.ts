import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildPartTree, prepareModel, shapeActionView, shapeStateView, walkModel } from "../../src/index.ts";
import { modelParts } from "../../src/queries/model-parts.ts";
import { shapeSystemView } from "../../src/views/system-view.ts";
import { ROOT } from "./paths.ts";

/** A bundle of one part, `M`. */
export function onePart(type, name = "M") {
  return { format: "behavior-bundle/1", types: { T: type }, root: { name, type: "T" } };
}

/** A bundle whose root `M` has one part for each entry of `parts`. */
export function system(parts, rootType = {}) {
  return {
    format: "behavior-bundle/1",
    types: { Root: rootType, ...parts },
    root: { name: "M", type: "Root", parts: Object.keys(parts).map((name) => ({ name, type: name })) },
  };
}

export function connect(source, target, carrying?) {
  return { kind: "connect", source: { path: source.split(".") }, target: { path: target.split(".") }, carrying };
}

/** A machine of two states whose one transition has this guard. */
export function toggle(guard = "ready", name = "M") {
  return onePart(
    { states: [{ name: "off", initial: true }, "on"], transitions: [{ from: "off", to: "on", event: "go", guard }] },
    name,
  );
}

export function prepare(model, options?) {
  return prepareModel(
    typeof model === "string" || model instanceof Uint8Array ? model : JSON.stringify(model),
    options,
  );
}

/** Throws if the model has errors. It may be what `prepare` gave, which spares a test of many models a second reading. */
export function soundReading(model, options) {
  const prepared = model.ok === undefined ? prepare(model, options) : model;
  if (!prepared.ok) throw new Error(JSON.stringify(prepared.errors));
  return prepared;
}

/** The type of the model's root, or of the part with that name. Throws if the model has errors. */
export function typeOf(model, part?) {
  const { outline, typeOf } = soundReading(model, { name: "M" }).value;
  return typeOf(outline.parts.find(({ name }) => name === (part ?? name)));
}

/** The model's root as a writer takes it. Throws if the model has errors. */
export function rootPart(model, depth?) {
  const { outline, typeOf } = soundReading(model, { name: "M" }).value;
  return modelParts({ tree: buildPartTree(outline), typeOf }, outline.parts[0], depth);
}

/** A state inside another. */
export function inside(parent_state, name, more = {}) {
  return { name, parent_state, ...more };
}

/** A file of `test/fixtures/cases`. */
export function sample(name) {
  return readFileSync(join(ROOT, "test/fixtures/cases", name), "utf8");
}

/** A model's records and views, with no database. Throws if it has errors. */
export function walk(model, options?) {
  const prepared = soundReading(model, options);
  const { name, outline, records } = walkModel(prepared.value);
  const tree = buildPartTree(outline);
  const partAt = (path) => (path ? (tree.get(path) ?? tree.atPath(path)[0]) : outline.parts[0]);
  const provenance = (revision) => ({ model: name, revision });
  return {
    outline,
    records,
    warnings: prepared.warnings,
    stateView(path?, { depth = 0, revision = 1 } = {}) {
      const machines = tree.below(partAt(path), depth).map(({ id }) => records.get(id));
      return shapeStateView(partAt(path), provenance(revision), machines);
    },
    systemView: (path?, { depth = 1, revision = 1 } = {}) =>
      shapeSystemView(tree, provenance(revision), partAt(path), depth),
    actionView: (path?, { revision = 1, ...request } = {}) =>
      shapeActionView(tree, provenance(revision), records, { part: partAt(path), ...request }),
  };
}

/** Each error as `code at path`. */
export function errorsOf(model, options?) {
  return (prepare(model, options).errors ?? []).map(({ code, path }) => `${code} at ${path}`);
}

/** Names by id. Synthesized nodes are written `(start)` and `(done)`. */
export function namesIn(view) {
  const nodes = view.states ?? [...view.actions, ...view.control_nodes];
  return new Map(
    nodes.map(({ id, name, node_type }) => [id, ["start", "done"].includes(node_type) ? `(${name})` : name]),
  );
}

/** Each succession as `a > b` or `a > b [guard]`, sorted. */
export function successionsIn(view) {
  const names = namesIn(view);
  return view.successions
    .map(({ source, target, guard }) => `${names.get(source)} > ${names.get(target)}${guard ? ` [${guard}]` : ""}`)
    .sort();
}

/** Each transition as `a > b: trigger [guard] / effect`, sorted. */
export function transitionsIn(view) {
  const names = namesIn(view);
  const label = ({ trigger, guard, effect }) =>
    [trigger, guard && `[${guard}]`, effect && `/ ${effect}`].filter(Boolean).join(" ");
  return view.transitions
    .map((edge) => `${names.get(edge.source)} > ${names.get(edge.target)}${label(edge) && `: ${label(edge)}`}`)
    .sort();
}

/** What keeps a view from being closed and ordered. */
export function flawsOf(view) {
  const nodes = view.states ?? [...view.actions, ...view.control_nodes];
  const edges = view.transitions ?? [...view.successions, ...view.item_flows];
  const seen = new Set([view.root?.id]);
  const flaws = [];
  for (const { id, name, parent_state, parent_action, external } of nodes) {
    const parent = parent_state ?? parent_action;
    if (parent && !seen.has(parent)) flaws.push(`${name} comes before its parent`);
    if (seen.has(id) && !external) flaws.push(`${name} has a repeated id`);
    seen.add(id);
  }
  const ids = new Set(nodes.map((node) => node.id));
  for (const { id, source, target } of edges) {
    if (!ids.has(source) || !ids.has(target)) flaws.push(`${id} has a loose end`);
    if (seen.has(id)) flaws.push(`${id} is repeated`);
    seen.add(id);
  }
  return flaws;
}

export function example(name) {
  return readFileSync(join(ROOT, "examples", name), "utf8");
}

/** Each state or action as its path of names, with `*` after an initial state. */
export function nestingIn(view) {
  const nodes = new Map((view.states ?? view.actions).map((node) => [node.id, node]));
  const pathOf = (node) => {
    const parent = nodes.get(node.parent_state ?? node.parent_action);
    return parent ? `${pathOf(parent)}/${node.name}` : node.name;
  };
  return [...nodes.values()].map((node) => pathOf(node) + (node.is_initial ? "*" : "")).sort();
}
