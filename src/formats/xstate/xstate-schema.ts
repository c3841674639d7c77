import * as z from "zod";
import { append } from "../../model/collections.ts";
import type { SourcePlace } from "../../model/diagnostic.ts";
import type { Fields } from "../../model/fields.ts";
import { fieldsFor, isMapping, type Strictness } from "../../model/fields.ts";

// A machine's configuration in the spellings of XState 4 and 5. The `ignored` keys hold data, types and notes.

const ignored = z.unknown().optional();
const OPEN = { open: true };

function ignoring(...keys: string[]): Record<never, typeof ignored> {
  return Object.fromEntries(keys.map((key) => [key, ignored]));
}

/** What `describe-machine.ts` adds to a guard or an action of a module. A script is an ECMAScript expression. */
interface OfModule {
  script?: string;
  place?: SourcePlace;
}

export interface XGuard extends OfModule {
  type?: string;
  name?: string;
  params?: unknown;
  /** Of `and`, `or` and `not`. */
  guards?: XGuard[];
  /** Of `stateIn`. */
  stateValue?: unknown;
  /** In what we write, the test that this name stands for. */
  holdsWhen?: XGuard;
  /** In what we write, its function. */
  source?: string;
}

/** Version 4 can list a state's transitions, each with its event or its delay. */
function listedBy(key: string): (transitions: unknown) => unknown {
  return (transitions) => {
    if (!Array.isArray(transitions)) return transitions;
    const lists = new Map<string, unknown[]>();
    for (const entry of transitions) append(lists, String(isMapping(entry) ? (entry[key] ?? "") : ""), entry);
    return Object.fromEntries(lists);
  };
}

/** `history` may be a flag too. YAML gives one as text. */
function asHistory(value: unknown): unknown {
  if (value === false || value === "false") return undefined;
  return value === true || value === "true" ? "shallow" : value;
}

/** `machine` reads one that is invoked. */
function shapesOf(fields: Fields, machine: z.ZodType<unknown>) {
  const { oneOrMore, optional, shorthand, word } = fields;
  const name = fields.text(z.string().min(1, "A name must not be empty."));
  const text = fields.optionalText(z.string());
  const place = optional(fields.mapping({ file: text, line: fields.integer(z.int()) }, OPEN));
  const code = { source: text, script: text, place };
  const actions = oneOrMore(
    shorthand(
      "type",
      {
        type: name,
        name: text,
        params: ignored,
        event: ignored,
        delay: ignored,
        id: ignored,
        sendId: ignored,
        to: ignored,
        assignment: ignored,
        conds: ignored,
        ...code,
      },
      OPEN,
    ),
  );
  const guard: z.ZodType<XGuard> = z.lazy(() =>
    shorthand(
      "type",
      {
        type: text,
        name: text,
        params: ignored,
        guards: optional(z.array(guard)),
        stateValue: ignored,
        holdsWhen: optional(guard),
        ...code,
      },
      OPEN,
    ),
  );
  const transitions = oneOrMore(
    shorthand("target", {
      target: oneOrMore(name),
      actions,
      guard: optional(guard),
      cond: optional(guard),
      in: ignored,
      reenter: fields.boolean,
      internal: fields.boolean,
      ...ignoring("description", "meta", "event", "delay"),
    }),
  );
  const byKey = optional(fields.dictionary(z.string(), transitions));
  const invoke = shorthand(
    "src",
    {
      src: optional(shorthand("type", { type: name }, OPEN)),
      id: optional(name),
      onDone: transitions,
      onError: transitions,
      onSnapshot: transitions,
      // These come from a module.
      isImplemented: fields.boolean,
      machine: optional(machine),
      place,
    },
    OPEN,
  );
  const scripts = optional(fields.dictionary(z.string(), fields.text(z.string())));
  // What a module's machine has beside its states.
  const module = fields.mapping({
    version: fields.integer(z.int()),
    guards: scripts,
    actions: scripts,
    delays: scripts,
    // One for each key, or else one for a function.
    context: scripts,
    contextFunction: text,
  });
  const state = {
    id: optional(name),
    type: word("atomic", "compound", "parallel", "final", "history"),
    initial: optional(shorthand("target", { target: name, actions }, OPEN)),
    history: z.preprocess(asHistory, word("shallow", "deep")).optional(),
    target: oneOrMore(name),
    description: text,
    entry: actions,
    exit: actions,
    onEntry: actions,
    onExit: actions,
    on: z.preprocess(listedBy("event"), byKey).optional(),
    after: z.preprocess(listedBy("delay"), byKey).optional(),
    always: transitions,
    onDone: transitions,
    invoke: oneOrMore(invoke),
    activities: actions,
    parallel: fields.boolean,
    route: transitions,
    context: ignored,
    module: optional(module),
    place,
    // Of the code of its services, delays and output.
    digest: text,
    predictableActionArguments: ignored,
    ...ignoring("meta", "tags", "output", "data", "key", "version", "types", "tsTypes", "schema", "schemas", "$schema"),
    ...ignoring("preserveActionOrder", "strict", "options", "order"),
  };
  return { name, state };
}

export type XState = z.output<z.ZodObject<ReturnType<typeof shapesOf>["state"]>> & { states?: Map<string, XState> };
export type XTransition = NonNullable<XState["always"]>[number];
export type XAction = NonNullable<XState["entry"]>[number];

export function xstateSchema(strictness: Strictness): z.ZodType<XState> {
  const fields = fieldsFor(strictness);
  const { name, state: ownKeys } = shapesOf(
    fields,
    z.lazy((): z.ZodType<unknown> => state),
  );
  const state: z.ZodType<XState> = z.lazy(() =>
    z.preprocess(
      (value) => value ?? {},
      fields.mapping({ ...ownKeys, states: fields.optional(fields.dictionary(name, state)) }),
    ),
  );
  return state;
}
