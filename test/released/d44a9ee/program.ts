// A program written against the library of d44a9ee. It must compile under `--strict` and print `program.txt`.

import {
  type BehaviorRecords,
  type Bundle,
  buildPartTree,
  bundleSchema,
  type Checked,
  DEFAULT_LIMITS,
  type Finding,
  findInModel,
  type Limits,
  type OutlinedModel,
  type PartOutline,
  type PreparedModel,
  type Problem,
  prepareModel,
  type Replay,
  replay,
  type StateViewData,
  shapeActionView,
  shapeStateView,
  type TypeDefinition,
  toDot,
  toMermaid,
  type WalkedModel,
  walkBundle,
  walkModel,
} from "behavior-projector";

type Reference = string | string[];

function show(title: string, value: unknown): void {
  console.log(title, JSON.stringify(value));
}

function unwrap<T>(checked: Checked<T>): T {
  if (!checked.ok) throw new Error(checked.errors[0]?.message);
  return checked.value;
}

const byHand: TypeDefinition = {
  states: [
    { name: "shut", initial: true, entry_action: "latch" },
    { name: "open", doc: "Ajar." },
  ],
  transitions: [{ from: "shut", to: "open", event: "push", guard: "free", effect: "creak" }],
  actions: [{ name: "creak", input_params: [] }],
  decisions: [],
  merges: [],
  fork_joins: [],
  sequences: [],
  successions: [],
  item_kinds: [],
  events: [],
  guards: [],
  ports: [],
  scenarios: [],
  edges: [],
};
const document = { types: { Door: byHand }, root: { name: "Door", type: "Door" } };
const limits: Limits = { uploadBytes: 1e6, records: 100, nesting: 5, nameLength: 50, aliasExpansion: 0 };

const prepared: PreparedModel = unwrap(
  prepareModel(JSON.stringify(document), { name: "M", fileName: "m.json", limits }),
);
const part: PartOutline = prepared.outline.parts[0];
const type: TypeDefinition = prepared.typeOf(part);
const ends: Reference[] = type.transitions.flatMap(({ from, to }) => [from, to]);
const events: (string | undefined)[] = type.transitions.map(({ event }) => event);
const effects: (Reference | undefined)[] = type.transitions.map(({ effect }) => effect);
const entries: (string | undefined)[] = type.states.map(({ entry_action }) => entry_action);
show("type", [ends, events, effects, entries, type.decisions, type.actions[0]?.input_params]);
show("prepared", [prepared.name, prepared.findings, prepared.bundle.root.name, [...prepared.bundle.types.keys()]]);
show("summary", [prepared.bundle.types.get("Door")?.size, prepared.bundle.types.get("Door")?.hash === part.type_hash]);
show("part", [part.id, part.name, part.parent_id, part.size, part.has_states, part.has_actions]);

const outlined: OutlinedModel = { name: "M", bundle: prepared.bundle, outline: prepared.outline, typeOf: () => byHand };
const findings: Finding[] = findInModel(outlined);
show("findings", findings);

const bundle: Bundle = bundleSchema.parse(document);
const walked: WalkedModel = unwrap(walkBundle(bundle, { name: "M", limits: DEFAULT_LIMITS }));
show("records", [...walked.records]);
show("the same records", JSON.stringify([...walkModel(outlined).records]) === JSON.stringify([...walked.records]));
show("by hand", walkBundle({ ...bundle, types: new Map([["Door", byHand]]) }).ok);
show("refused", bundleSchema.safeParse({ ...document, colour: "red" }).success);

const tree = buildPartTree(walked.outline);
show("tree", [tree.pathOf(part), tree.atPath("Door").length, tree.below(part, 1).length, tree.sendersTo(part)]);
const provenance = { model: "M", revision: null };
show("action view", shapeActionView(tree, provenance, walked.records, { part, depth: 0, hideEffectOnly: false }));

const machine: Pick<BehaviorRecords, "states" | "transitions"> = {
  states: [
    {
      stable_id: "a",
      name: "idle",
      owner_stable_id: "p",
      is_initial: true,
      kind: "state",
      parent_state: null,
      parent_part: "P",
      is_parallel: false,
      entry_action: null,
      exit_action: null,
      do_action: null,
      doc: null,
    },
  ],
  transitions: [
    {
      stable_id: "t",
      from_stable_id: "a",
      to_stable_id: "a",
      trigger: "tick",
      guard: "",
      effect: "",
      priority: null,
      origin: null,
    },
  ],
};
const view: StateViewData = shapeStateView({ id: "p", name: "P" }, provenance, [machine]);
show("state view", view);
show("pictures", [toDot(view).startsWith("digraph"), toMermaid(view).includes(": tick")]);

const steps = [{ event: "push", guards: { free: false } }, { event: "push" }, {}];
const replays: Replay[] = [replay(type, { steps }), replay(byHand, { from: "open", steps: [] })];
show("replays", replays);
try {
  replay(type, { from: "opne", steps: [] });
} catch (thrown) {
  show("thrown", [(thrown as { code: string }).code, (thrown as Error).message]);
}

const broken = prepareModel(new TextEncoder().encode("types: {}\nroot: {name: M, type: T}"));
const problems: Problem[] = broken.ok ? [] : broken.errors;
show("problems", problems);
