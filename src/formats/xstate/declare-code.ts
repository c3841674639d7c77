import type { Reference } from "../../model/bundle.ts";
import { printExpression } from "../../model/code/print.ts";
import { isPlainName } from "../../model/code/tokens.ts";
import { compareText, groupBy, required } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import { isMapping } from "../../model/fields.ts";
import { contentHash } from "../../model/ids.ts";
import { and, literal, operation, type Test } from "../ecmascript/meaning.ts";
import { nameOfCode } from "../statechart/declarations.ts";
import type { Translation } from "../translation.ts";
import type { ContextScripts } from "./code/initial-context.ts";
import { type MachineCode, type Piece, readCode, type Translated } from "./code/read-code.ts";
import { listUses, type Origin, type Use } from "./code-uses.ts";
import { standsFor } from "./event-names.ts";
import { EventSources } from "./event-sources.ts";
import { type InvokedMachines, keepsKnownTime, type XInvoke } from "./link-invoked.ts";
import { serviceId } from "./list-transitions.ts";
import { statesNamed } from "./read-guards.ts";
import type { StateNodes, XNode } from "./state-nodes.ts";
import type { XState } from "./xstate-schema.ts";

export interface DeclaredMachine {
  type: Translation<Origin>;
  nodes: StateNodes;
  isOfVersion4: boolean;
  /** By XState's names, the events that its transitions take. One that we name otherwise is not declared. */
  events: Map<string, Origin & { isRenamed: boolean }>;
  invoked: InvokedMachines;
  referenceTo(node: XNode): Reference;
}

export interface DeclaredCode extends Pick<MachineCode, "addressees" | "times" | "fieldsOf"> {
  /** Of each guard and action, under the JSON of the path at which it is used. */
  names: Map<string, string>;
  sources: EventSources;
}

/** Declares a machine's variables, events, guards and actions. */
export function declareCode({
  type,
  nodes,
  isOfVersion4,
  events,
  invoked,
  referenceTo,
}: DeclaredMachine): DeclaredCode {
  const { definition, at } = nodes.root;
  const { module } = definition;
  const uses = listUses(nodes);
  const [guards, actions] = (["guard", "action"] as const).map((kind) =>
    groupBy(
      [...uses.values()].filter((use) => use.kind === kind),
      ({ text }) => text,
    ),
  ) as [Map<string, Use[]>, Map<string, Use[]>];
  const pieces = piecesOf(guards, actions);
  const stateNames = new Set(nodes.all.map(({ key }) => key));
  const external = new Set<string>();

  const code = readCode([...new Set(pieces.values())], {
    context: contextOf(definition),
    events: events.keys(),
    implementations: { guards: module?.guards, actions: module?.actions, delays: module?.delays },
    delays: new Set(nodes.all.flatMap((node) => [...(node.definition.after?.keys() ?? [])])),
    // What we write has the functions of version 5.
    isOfVersion4: module !== undefined && (module.version === undefined ? isOfVersion4 : module.version === 4),
    stateTest(value): Test {
      const states = statesNamed(value, nodes);
      if (!states)
        return {
          op: "opaque",
          cause: `\`stateIn\` names ${quote(JSON.stringify(value))}, which is no state. Name one`,
        };
      const inner = states.filter((state) => state !== nodes.root);
      return and(...inner.map((state) => operation("in", { op: "name", names: [referenceTo(state)].flat() })));
    },
    externalGuard(text, { isVariable, isInAction }): Test {
      const name = nameOfCode(text);
      if (isVariable || stateNames.has(name.split(".").at(-1) ?? name) || stateNames.has(name))
        return { op: "opaque", cause: `the guard ${quote(name)} has the name of a state or a variable. Rename it` };
      external.add(name);
      // Where a value is expected, a name in quotes would be a text.
      return isInAction && !isPlainName(name)
        ? operation("and", { op: "guard", name }, literal(true))
        : { op: "guard", name };
    },
  });
  const translationOf = (use: Use): Translated | undefined => {
    const piece = pieces.get(use);
    return piece && required(code.pieces, piece);
  };

  const ofRoot = { at: [...at, "context"], place: definition.place };
  for (const variable of code.variables) type.add("variables", ofRoot, variable);
  const sources = new EventSources(nodes, code, (node, index) => {
    const machine = invoked.get(node.definition.invoke?.[index] as XInvoke);
    return machine !== undefined && keepsKnownTime(machine, { nodes, code, node, id: serviceId(node, index) });
  });
  // A wildcard can take these, and it must be said of each why it may not come.
  const delayed = [...code.delayed.timed, ...code.delayed.untimed]
    .filter((name) => !events.has(name) && [...events.keys()].some((pattern) => standsFor(pattern, name)))
    .map((name) => [name, { at, place: definition.place, isRenamed: false }] as const);
  const declared = [...new Map([...events, ...delayed])]
    .filter(([, { isRenamed }]) => !isRenamed)
    .map(([name, origin]) => ({ name, origin, details: { ...sources.of(name), fields: code.fieldsOf(name) } }));
  const listsEvents = declared.some(({ details }) => Object.values(details).some(Boolean));
  for (const { name, origin, details } of listsEvents ? declared : []) type.add("events", origin, { name, ...details });

  const names = new Map<Use, string>();
  for (const [text, namesakes] of actions)
    for (const [use, name] of declareActions(
      type,
      text,
      namesakes,
      translationOf,
      (event) => !listsEvents || events.has(event),
    ))
      names.set(use, name);
  for (const [name, namesakes] of guards) {
    const translations = external.has(name) ? [] : namesakes.flatMap((use) => translationOf(use) ?? []);
    const [first, other] = new Set(translations.map(({ text }) => text));
    const cause = "two guards have this name, and differ. Rename one";
    const holds_when = other === undefined ? first : printExpression({ op: "opaque", cause });
    const digest = digestOf(translations.filter(({ hasFunction }) => hasFunction));
    type.add("guards", namesakes[0] as Use, { name, holds_when, code: digest });
  }
  for (const name of external) if (!guards.has(name)) type.add("guards", { at, place: definition.place }, { name });
  const byPath = new Map(Array.from(uses, ([path, use]) => [path, names.get(use) ?? use.text]));
  return { ...code, names: byPath, sources };
}

/** A guard has one condition for all the events on which it is asked. An action can be read for each by itself. */
function piecesOf(guards: Map<string, Use[]>, actions: Map<string, Use[]>): Map<Use, Piece> {
  const pieces = new Map<Use, Piece>();
  for (const use of [...actions.values()].flat())
    if (use.script !== undefined) pieces.set(use, { kind: "action", script: use.script, events: use.events });
  for (const namesakes of guards.values()) {
    const events = [...new Set(namesakes.flatMap((use) => use.events))].sort();
    for (const [script, alike] of groupBy(namesakes, (use) => use.script)) {
      const piece = script === undefined ? undefined : ({ kind: "guard", script, events } as const);
      for (const use of piece ? alike : []) pieces.set(use, piece as Piece);
    }
  }
  return pieces;
}

function contextOf({ module, context }: XState): ContextScripts {
  if (module) return module.contextFunction ?? module.context ?? new Map();
  const entries = isMapping(context) ? Object.entries(context) : [];
  return new Map(entries.map(([key, value]) => [key, JSON.stringify(value)]));
}

function digestOf(translations: readonly Translated[]): string | undefined {
  const digests = [...new Set(translations.map(({ digest }) => digest))].sort();
  return digests.length > 0 ? contentHash(digests.join()).slice(0, 16) : undefined;
}

/**
 * Actions that are shown alike, such as each `xstate.assign`, are one action only where they do the same. The others
 * are named after a place where they are used, so that an edit of the code changes no id.
 */
function declareActions(
  type: Translation<Origin>,
  text: string,
  namesakes: readonly Use[],
  translationOf: (use: Use) => Translated | undefined,
  isListed: (event: string) => boolean,
): Map<Use, string> {
  const sorted = namesakes.toSorted((a, b) => compareText(a.where, b.where));
  const counts = new Map<string, number>();
  const names = new Map<Use, string>();
  for (const alike of groupBy(sorted, (use) => translationOf(use)?.text ?? "").values()) {
    const first = alike[0] as Use;
    const count = (counts.get(first.where) ?? 0) + 1;
    counts.set(first.where, count);
    const name = names.size === 0 ? text : `${text} in ${nameOfCode(first.where)}${count > 1 ? ` (${count})` : ""}`;
    for (const use of alike) names.set(use, name);

    const translations = alike.flatMap((use) => translationOf(use) ?? []);
    const code = digestOf(translations.filter((each) => each.hasFunction || each.text === ""));
    const [only, more] = translations[0]?.statements ?? [];
    const isShort = !code && !more && only?.op === "raise" && only.data.length === 0 && isListed(only.event);
    const does = isShort ? { raises: [only.event] } : { do: translations[0]?.text, code };
    const assigns = translations.every((each) => each.assigns) ? translations[0]?.assigns : undefined;
    type.add("actions", first, { name, label: name === text ? undefined : text, ...does, assigns });
  }
  return names;
}
