import { INLINE_GUARD } from "../../model/bundle.ts";
import type { Path, SourcePlace } from "../../model/diagnostic.ts";
import { nameOfCode } from "../statechart/declarations.ts";
import { listTransitions } from "./list-transitions.ts";
import { ANY_EVENT, Occasions } from "./occasions.ts";
import { readAction } from "./read-actions.ts";
import { readGuard } from "./read-guards.ts";
import type { StateNodes, XNode } from "./state-nodes.ts";
import type { XAction } from "./xstate-schema.ts";

/** Where something is written: in the JSON, and in the module that the JSON was made from. */
export interface Origin {
  at: Path;
  place?: SourcePlace;
}

/** One use of a guard or an action. */
export interface Use extends Origin {
  kind: "guard" | "action";
  /** As it is shown. */
  text: string;
  /** Absent where it is only a name. */
  script?: string;
  events: readonly string[];
  /** Tells it from others that are shown alike, as in `idle on ADD`. */
  where: string;
}

/** The uses of guards and actions, each under the JSON of its path. */
export function listUses(nodes: StateNodes): Map<string, Use> {
  const implemented = nodes.root.definition.module?.guards;
  const uses = new Map<string, Use>();
  let occasions: Occasions | undefined;
  const whenNeeded = (): Occasions => (occasions ??= new Occasions(nodes));

  function addActions(node: XNode, actions: XAction[] | undefined, at: Path, on: string, events: () => string[]): void {
    for (const [index, action] of (actions ?? []).entries()) {
      const { text, script } = readAction(action);
      const isCode = action.script !== undefined || action.source !== undefined;
      uses.set(JSON.stringify([...at, index]), {
        kind: "action",
        text: nameOfCode(text),
        script,
        events: isCode ? events() : [],
        where: `${pathOf(node)} ${on}`,
        at,
        place: action.place ?? node.definition.place,
      });
    }
  }

  for (const node of nodes.all) {
    const { entry, onEntry, exit, onExit } = node.definition;
    addActions(node, entry ?? onEntry, [...node.at, "entry"], "on entry", () => whenNeeded().ofEntry(node));
    addActions(node, exit ?? onExit, [...node.at, "exit"], "on exit", () => whenNeeded().ofExit(node));
  }
  for (const node of nodes.all) {
    addActions(node, node.definition.initial?.actions, [...node.at, "initial"], "at its start", () => ANY_EVENT);
    for (const { event, definition, at } of listTransitions(node)) {
      const events = event ? [event] : ANY_EVENT;
      addActions(node, definition.actions, [...at, "actions"], event ? `on ${event}` : "always", () => events);
      const guard = readGuard(definition, node);
      if (!guard || guard.text === INLINE_GUARD) continue;
      const isOnlyName = guard.onlyName !== undefined && !implemented?.has(guard.onlyName);
      uses.set(JSON.stringify(at), {
        kind: "guard",
        text: nameOfCode(guard.text),
        script: isOnlyName ? undefined : guard.script,
        events,
        where: pathOf(node),
        at,
        place: (definition.guard ?? definition.cond)?.place ?? node.definition.place,
      });
    }
  }
  return uses;
}

function pathOf({ key, parent }: XNode): string {
  return parent?.parent ? `${pathOf(parent)}.${key}` : key;
}
