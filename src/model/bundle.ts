import * as z from "zod";
import type { Fields } from "./fields.ts";
import { type Limits, limitMessage } from "./limits.ts";
import { VALUE_KINDS, type Value } from "./values.ts";

// A field added here must be optional and absent when unset. No stored hash then changes: see `encoding.ts`.

export const BUNDLE_FORMAT = "behavior-bundle/1";

/** The guard of a transition whose condition has no name. */
export const INLINE_GUARD = "<inline>";

/** How records and views show the guard of a transition that is taken when no other is. */
export const ELSE_GUARD = "else";

/** This and a state's name are the event that is raised when the machine inside that state ends. */
export const DONE_EVENT = "done.state.";

/** The event that SCXML raises where code fails. */
export const EXECUTION_ERROR = "error.execution";

export const STATE_KINDS = ["state", "final", "choice", "fork", "join", "history"] as const;
export const TRANSITION_ORIGINS = ["declared", "global", "timeout", "fallback"] as const;
/** The transitions that do not leave their source. */
export const TRANSITION_KINDS = ["internal", "targetless"] as const;
export const RULE_KINDS = ["never", "always_reachable", "reachable", "eventually"] as const;
export const SEMANTICS_NAMES = ["bundle", "tg-model", "mermaid", "agent", "scxml", "xstate", "sysml"] as const;

/** A name, or the names from the top down where one name is not enough. */
export type Reference = string | string[];

export interface PartInstance {
  name: string;
  type: string;
  stable_id?: string;
  ports?: Map<string, string>;
  /** By variable, what takes the place of its `initial`. */
  values?: Map<string, Value>;
  parts: PartInstance[];
}

// Neo4j would store a lone surrogate as U+FFFD, and two names could become one.
const wellFormed = z.string().refine((value) => value.isWellFormed(), "The text holds half of a surrogate pair.");

const value = z.custom<Value>(
  (given) =>
    given === null || typeof given === "boolean" || Number.isFinite(given) || wellFormed.safeParse(given).success,
  "Expected a number, true, false or a text.",
);

export function nameSchema(limits: Limits, fields: Fields): z.ZodString {
  const error = (): string => limitMessage(limits, "nameLength", "The name has too many characters");
  return fields.text(wellFormed.min(1, "A name must not be empty.").max(limits.nameLength, { error }));
}

/** A type's behavior. `compile` may put a faster schema in the place of each list's entry. */
export function typeSchema(limits: Limits, fields: Fields, compile = <S extends z.ZodType>(entry: S): S => entry) {
  const { array, list, mapping, oneOrMore, optional, shorthand, word } = fields;
  const entries = <S extends z.ZodType>(entry: S) => list(compile(entry));
  const name = nameSchema(limits, fields);
  const reference = z.union([z.array(name).min(1, "A list of names must not be empty."), name]);
  const text = fields.optionalText(wellFormed);
  // A default value parses to "absent", so that two spellings of one meaning hash alike.
  const flag = fields.boolean.overwrite((value) => value || undefined);
  const unlessFirst = <W extends string>(words: readonly W[]) =>
    word(...words).overwrite((value) => (value === words[0] ? undefined : value));

  const declaration = shorthand("name", { name, doc: text });
  // A digest of a function's source, by which a comparison sees that it was edited.
  const code = optional(name);
  // A condition or statements. `code/parse.ts` has their grammar.
  const source = fields.optionalSource(wellFormed);
  // `time.ts` reads it. A number is taken here, so that the message can say that it lacks a unit.
  const time = z.union([wellFormed, z.number()], 'Expected a time, such as "5 s".');
  const bounds = {
    type: word(...VALUE_KINDS),
    range: optional(z.array(fields.number)),
    values: optional(z.array(value)),
    whole: flag,
  };
  const variable = shorthand("name", {
    name,
    doc: text,
    initial: value.optional().overwrite((given) => given ?? undefined),
    ...bounds,
    external: flag,
    // Why its initial value is not known.
    opaque: optional(name),
    // It is only another name for the variable at the end of this path, in which `..` leads to the part above.
    same_as: optional(z.array(name).min(1, "Expected at least a variable's name.")),
    // It is worked out whenever it is read.
    computed: source,
    unit: optional(name),
  });
  // What Python code must be given for a variable, or for a field of an event's data: a quantity or an enum's member.
  const heldAs = mapping({
    name: optional(name),
    event: optional(name),
    // `module:Class`.
    enum: optional(name),
    // As unitflow defines a unit. The scale is a fraction, which a double would round.
    unit: optional(name),
    dimension: optional(z.array(fields.number)),
    scale: optional(name),
    pi_power: fields.integer(z.int()),
  });
  const event = shorthand("name", {
    name,
    doc: text,
    // It is an input, even if an item delivers it too.
    external: flag,
    // It is never an input.
    internal: flag,
    // It comes at this period, and is no input.
    every: optional(
      z.union([wellFormed, z.number()], 'Expected one time, such as "5 s". A period cannot be a window.'),
    ),
    // A rule's `tolerates` counts it.
    fault: flag,
    // Why it cannot be told whether it comes.
    opaque: optional(name),
    fields: optional(z.array(shorthand("name", { name, doc: text, ...bounds, unit: optional(name) }))),
    // Those of data without fields.
    ...bounds,
  });
  // `label` is shown in place of the name, and unlike a name may repeat.
  const shown = { name, label: optional(name), doc: text };
  const flowNode = { ...shown, parent_action: optional(reference) };
  const portEnd = mapping({ path: array(z.array(name).min(1, "A port's path must not be empty.")) });
  const arrow = {
    to: optional(reference),
    targets: optional(z.array(reference)),
    guard: optional(name),
    if: source,
    effect: optional(reference),
    effects: oneOrMore(reference),
  };

  // It runs while its state is active. Without `part`, it is only kept for export.
  const service = mapping({
    src: name,
    id: optional(name),
    code,
    // The part below whose machine it is, and the event that the end of that machine gives.
    part: optional(name),
    end_event: optional(name),
    // Why it cannot be told how that part runs.
    opaque: optional(name),
  });
  const state = shorthand("name", {
    ...shown,
    initial: flag,
    kind: unlessFirst(STATE_KINDS),
    deep: flag,
    parent_state: optional(reference),
    is_parallel: flag,
    // It stands for the machine itself, which stops when this state ends.
    is_machine: flag,
    entry_actions: oneOrMore(reference),
    exit_actions: oneOrMore(reference),
    entry_action: text,
    exit_action: text,
    do_action: text,
    invokes: optional(z.array(service)),
    // That of the code which XState runs for it: its services, delays and output.
    code,
  });
  const transition = mapping({
    from: reference,
    ...arrow,
    event: optional(name),
    events: oneOrMore(name),
    after: optional(z.union([time, z.array(time.nullable())], 'Expected a time such as "5 s", or a list of two.')),
    else: flag,
    internal: flag,
    // Under the semantics `sysml`, it fires as soon as its guard holds, and not only when its source has been entered.
    watches: flag,
    priority: fields.integer(z.int()),
    origin: word(...TRANSITION_ORIGINS),
    // Those of its inline guard.
    code,
    reads_files: flag,
    unknown_sends: text,
    // These count only under the semantics `agent`.
    intent: flag,
    prose: optional(name),
    guard_value: fields.boolean,
    manual: flag,
    cooldown: fields.integer(z.int().min(0, "Expected a number from 0 up.")),
  });
  const initialTransition = mapping({ parent_state: optional(reference), ...arrow, label: optional(name) });
  const emission = shorthand("item_kind", {
    item_kind: name,
    port: optional(name),
    // The path to a part further down, whose port it is.
    part: oneOrMore(name),
    // It is offered to `part` as an event, through no port.
    direct: flag,
    maybe: flag,
    // Guards that must hold, and guards that must not. Where they are given, they alone decide.
    if: oneOrMore(name),
    unless: oneOrMore(name),
    // Another action, which this one runs, is the one that sends.
    via: optional(name),
  });
  const action = shorthand("name", {
    ...flowNode,
    then: optional(reference),
    do: source,
    // Under the semantics `scxml`, a failure skips the actions that follow, up to one that has this.
    starts_block: flag,
    // Under the semantics `xstate`, it counts as an assignment even where it sets nothing.
    assigns: flag,
    raises: oneOrMore(name),
    emits: oneOrMore(emission),
    // Its `maybe` items can be sent more than once.
    repeats: flag,
    // Why `emits` may be incomplete.
    unknown_sends: text,
    code,
    reads_files: flag,
    input_params: oneOrMore(name),
    output_params: oneOrMore(name),
  });
  const guard = shorthand("name", {
    name,
    doc: text,
    holds_when: source,
    external: flag,
    code,
    // Its code may read a file, which the digest does not cover.
    reads_files: flag,
    // Why it may set and send anything.
    unknown_sends: text,
  });
  const decision = shorthand("name", {
    ...flowNode,
    branches: list(mapping({ guard: optional(name), to: reference })),
    default: optional(reference),
    merge: optional(reference),
  });
  const scenario = shorthand("name", {
    name,
    doc: text,
    events: list(name),
    initial: optional(reference),
    final: optional(reference),
    interactions: optional(z.array(z.array(fields.text(wellFormed)))),
    item_kinds: optional(z.array(name)),
    verifies: oneOrMore(name),
  });
  const rule = mapping(
    {
      name,
      doc: text,
      never: source,
      always_reachable: source,
      reachable: source,
      after: source,
      until: source,
      whenever: source,
      within: optional(time),
      eventually: source,
      given: oneOrMore(name),
      tolerates: fields.integer(z.int().min(0, "Expected a number from 0 up.")),
      verifies: oneOrMore(name),
    },
    // Without the key that it cannot read, it would be another rule.
    { otherKeys: "error" },
  );
  // `same_as` is the path, from below the root, of the requirement for which this is only another name.
  const requirement = shorthand("name", { name, label: text, doc: text, same_as: text });
  // Both are dotted paths from the type's own part, which is also what a missing `to` stands for.
  const allocation = mapping({ requirement: fields.text(wellFormed), to: text });
  // What another tool has found of a requirement's constraint. The condition and the values are only shown.
  const constraint = mapping({
    requirement: fields.text(wellFormed),
    name,
    // The part of the allocation whose inputs it was judged with, where there are several.
    to: text,
    condition: text,
    verdict: z.enum(["passed", "failed", "unknown"]),
    values: optional(z.array(mapping({ name: fields.text(wellFormed), value: fields.text(wellFormed) }))),
    reason: text,
  });
  const connection = mapping({
    kind: word("connect").default("connect"),
    source: portEnd,
    target: portEnd,
    carrying: optional(name),
  });

  return mapping({
    label: text,
    anchor: text,
    semantics: unlessFirst(SEMANTICS_NAMES),
    as_written: flag,
    no_inheritance: flag,
    // Why tg-model does not run the type as it is written.
    runtime_differs: text,
    variables: optional(z.array(variable)),
    held_as: optional(z.array(heldAs)),
    states: entries(state),
    initial_transitions: optional(z.array(initialTransition)),
    transitions: entries(transition),
    actions: entries(action),
    decisions: entries(decision),
    merges: entries(shorthand("name", { ...flowNode, then: optional(reference) })),
    fork_joins: entries(
      shorthand("name", { ...flowNode, branches: list(array(z.array(reference))), then: optional(reference) }),
    ),
    // A fork or a join without the other, or a start or an end, whose edges are all among `successions`.
    control_nodes: optional(z.array(mapping({ ...flowNode, type: z.enum(["fork", "join", "start", "done"]) }))),
    sequences: entries(shorthand("name", { name, doc: text, steps: list(reference) })),
    successions: entries(mapping({ from: reference, to: reference, guard: optional(name), label: text })),
    item_kinds: entries(declaration),
    events: entries(event),
    guards: entries(guard),
    ports: entries(declaration),
    scenarios: entries(scenario),
    rules: optional(z.array(rule)),
    requirements: optional(z.array(requirement)),
    allocations: optional(z.array(allocation)),
    constraints: optional(z.array(constraint)),
    edges: entries(connection),
  });
}

/** A bundle whose `types` are read by the given schema. */
export function bundleSchemaWith<Types extends z.ZodType>(limits: Limits, fields: Fields, types: Types) {
  const name = nameSchema(limits, fields);
  const part: z.ZodType<PartInstance> = fields.mapping({
    name,
    type: name,
    stable_id: fields.optional(name),
    ports: fields.optional(fields.dictionary(name, name)),
    values: fields.optional(fields.dictionary(name, value)),
    parts: fields.list(z.lazy(() => part)),
  });
  return fields.mapping({ format: fields.word(BUNDLE_FORMAT).default(BUNDLE_FORMAT), types, root: part });
}

export type TypeDefinition = z.output<ReturnType<typeof typeSchema>>;
export type Emission = NonNullable<TypeDefinition["actions"][number]["emits"]>[number];
export type Variable = NonNullable<TypeDefinition["variables"]>[number];
export type EventDefinition = TypeDefinition["events"][number];
export type HeldAs = NonNullable<TypeDefinition["held_as"]>[number];
export type Requirement = NonNullable<TypeDefinition["requirements"]>[number];
export type Constraint = NonNullable<TypeDefinition["constraints"]>[number];
export type StateKind = (typeof STATE_KINDS)[number];
export type TransitionOrigin = (typeof TRANSITION_ORIGINS)[number];
export type TransitionKind = (typeof TRANSITION_KINDS)[number];
export type SemanticsName = (typeof SEMANTICS_NAMES)[number];
