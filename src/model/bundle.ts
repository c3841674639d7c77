import { z } from "zod";
import { DEFAULT_LIMITS, type Limits, limitMessage } from "./limits.ts";

export const BUNDLE_FORMAT = "behavior-bundle/1";

/** The guard of a transition whose condition has no name. */
export const INLINE_GUARD = "<inline>";

export const STATE_KINDS = ["state", "final", "choice", "fork", "join", "history"] as const;
export const TRANSITION_ORIGINS = ["declared", "global", "timeout", "fallback"] as const;

/** A name, or the names from the top down where one name is not enough. */
export type Reference = string | string[];

export interface PartInstance {
  name: string;
  type: string;
  stable_id?: string;
  ports?: Map<string, string>;
  parts: PartInstance[];
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Map);
}

// Neo4j would store a lone surrogate as U+FFFD, and two names could become one.
const text = z.string().refine((value) => value.isWellFormed(), "The text holds half of a surrogate pair.");

// Two spellings of one meaning parse to one value, so that they hash alike.
const flag = z
  .boolean()
  .optional()
  .overwrite((value) => value || undefined);

export function list<T extends z.ZodType>(entry: T) {
  return z.array(entry).default([]);
}

/** One entry needs no list. */
function oneOrMore<T extends z.ZodType>(entry: T) {
  return z.preprocess((value) => (value === undefined || Array.isArray(value) ? value : [value]), z.array(entry));
}

/** An object, or just the value of its `key`. */
function shorthand<S extends z.ZodRawShape>(key: string, shape: S) {
  const expand = (value: unknown): unknown => (typeof value === "object" && value !== null ? value : { [key]: value });
  return z.preprocess(expand, z.strictObject(shape));
}

/** Users' names as keys. A Map, because `__proto__` is a legal name. */
function dictionary<T extends z.ZodType>(key: z.ZodString, entry: T) {
  return z.preprocess((value) => (isMapping(value) ? new Map(Object.entries(value)) : value), z.map(key, entry));
}

/** The bundle's schemas under the given limits. */
export function bundleSchemas(limits: Limits) {
  const name = text
    .min(1, "A name must not be empty.")
    .max(limits.nameLength, limitMessage(limits, "nameLength", "The name has too many characters"));
  const reference = z.union([name, z.array(name).min(1, "A list of names must not be empty.")]);
  const doc = text.optional();
  const declaration = shorthand("name", { name, doc });
  // `label` is shown in place of the name, and unlike a name may repeat.
  const label = name.optional();
  const flowNode = { name, label, doc, parent_action: reference.optional() };
  const portEnd = z.strictObject({ path: z.array(name).min(1, "A port's path must not be empty.") });

  const state = shorthand("name", {
    name,
    label,
    doc,
    initial: flag,
    kind: z
      .enum(STATE_KINDS)
      .optional()
      .overwrite((kind) => (kind === "state" ? undefined : kind)),
    parent_state: reference.optional(),
    is_parallel: flag,
    entry_action: text.optional(),
    exit_action: text.optional(),
    do_action: text.optional(),
  });
  const transition = z.strictObject({
    from: reference,
    to: reference,
    event: name.optional(),
    guard: name.optional(),
    effect: reference.optional(),
    priority: z.int().optional(),
    origin: z.enum(TRANSITION_ORIGINS).optional(),
  });
  const action = shorthand("name", {
    ...flowNode,
    then: reference.optional(),
    emits: oneOrMore(shorthand("item_kind", { item_kind: name, port: name.optional() })).optional(),
    input_params: oneOrMore(name).optional(),
    output_params: oneOrMore(name).optional(),
  });
  const decision = shorthand("name", {
    ...flowNode,
    branches: list(z.strictObject({ guard: name.optional(), to: reference })),
    default: reference.optional(),
    merge: reference.optional(),
  });
  const scenario = shorthand("name", {
    name,
    doc,
    events: list(name),
    initial: reference.optional(),
    final: reference.optional(),
    interactions: z.array(z.array(text)).optional(),
    item_kinds: z.array(name).optional(),
  });

  const type = z.strictObject({
    label: text.optional(),
    anchor: text.optional(),
    as_written: flag,
    no_inheritance: flag,
    states: list(state),
    transitions: list(transition),
    actions: list(action),
    decisions: list(decision),
    merges: list(shorthand("name", { ...flowNode, then: reference.optional() })),
    fork_joins: list(
      shorthand("name", { ...flowNode, branches: list(z.array(reference)), then: reference.optional() }),
    ),
    sequences: list(shorthand("name", { name, doc, steps: list(reference) })),
    successions: list(
      z.strictObject({ from: reference, to: reference, guard: name.optional(), label: text.optional() }),
    ),
    item_kinds: list(declaration),
    events: list(declaration),
    guards: list(declaration),
    ports: list(declaration),
    scenarios: list(scenario),
    edges: list(
      z.strictObject({
        kind: z.literal("connect").default("connect"),
        source: portEnd,
        target: portEnd,
        carrying: name.optional(),
      }),
    ),
  });

  const part: z.ZodType<PartInstance> = z.strictObject({
    name,
    type: name,
    stable_id: name.optional(),
    ports: dictionary(name, name).optional(),
    get parts() {
      return list(part);
    },
  });

  const bundle = z.strictObject({
    format: z.literal(BUNDLE_FORMAT).default(BUNDLE_FORMAT),
    types: dictionary(name, type),
    root: part,
  });
  // The bundle with its types unread, for a reader that takes those one by one.
  const frame = bundle.extend({ types: z.unknown().optional() });
  return { name, type, frame, bundle };
}

export const bundleSchema = bundleSchemas(DEFAULT_LIMITS).bundle;

export type Bundle = z.output<typeof bundleSchema>;
export type TypeDefinition = z.output<ReturnType<typeof bundleSchemas>["type"]>;
export type StateKind = (typeof STATE_KINDS)[number];
export type TransitionOrigin = (typeof TRANSITION_ORIGINS)[number];
