import { type Diagnostic, error, type Path, quote } from "../../model/diagnostic.ts";
import { suggestFrom } from "../../model/nearest-name.ts";
import type { Translation } from "../translation.ts";
import type { AgentAction, AgentState } from "./agent-schema.ts";
import { addWork } from "./agent-work.ts";

/** A state with its place among the others. The machine itself is the one with an empty path. */
export interface AgentNode {
  path: string[];
  at: Path;
  definition: Pick<AgentState, "initial" | "states"> & Partial<AgentState>;
  parent?: AgentNode;
  children: Map<string, AgentNode>;
}

/** Adds every state below `node`, and returns them, parents first. */
export function addStates(
  type: Translation<Path>,
  node: AgentNode,
  diagnostics: Diagnostic[],
  found: AgentNode[] = [],
): AgentNode[] {
  const { initial, states = new Map<string, AgentState>() } = node.definition;
  if (initial !== undefined && !states.has(initial)) {
    const message = `There is no state ${quote(initial)} on this level.${suggestFrom(() => states.keys())(initial)}`;
    diagnostics.push(error("dangling-reference", [...node.at, "initial"], message));
  }
  for (const [name, definition] of states) {
    const path = [...node.path, name];
    const at = [...node.at, "states", name];
    const child: AgentNode = { path, at, definition, parent: node, children: new Map() };
    node.children.set(name, child);
    found.push(child);
    type.add("states", at, {
      name,
      initial: name === initial,
      parent_state: node.parent && node.path,
      entry_action: actionsText(definition.on_enter, [...at, "on_enter"], diagnostics),
      exit_action: actionsText(definition.on_exit, [...at, "on_exit"], diagnostics),
      do_action: addWork(type, path, definition, at, diagnostics),
      doc: notesOn(definition, at, diagnostics),
    });
    addStates(type, child, diagnostics, found);
  }
  return found;
}

/** Kinds, and tools' and skills' names. Never a prompt, an argument or a value. */
function actionsText(actions: readonly AgentAction[], at: Path, diagnostics: Diagnostic[]): string | undefined {
  const texts = actions.map((action, index) => {
    const kind = (["tool", "skill", "prompt", "set_context"] as const).find((key) => action[key] !== undefined);
    if (!kind)
      diagnostics.push(
        error("invalid-value", [...at, index], "An action has `tool`, `skill`, `prompt` or `set_context`."),
      );
    return kind === "tool" || kind === "skill" ? `${kind}: ${action[kind]}` : kind;
  });
  return texts.join(", ") || undefined;
}

/** Behavior for which a view has no field. */
function notesOn({ on_reenter, transitions }: AgentState, at: Path, diagnostics: Diagnostic[]): string | undefined {
  const reentry = actionsText(on_reenter, [...at, "on_reenter"], diagnostics);
  const notes = [
    reentry && `On re-entry, in place of the entry action: ${reentry}.`,
    ...transitions.flatMap(({ to, auto, cooldown_turns, timing, run_extractors }) => [
      auto === false && `The transition to ${to} is not taken automatically.`,
      cooldown_turns && `The transition to ${to} has a cooldown of ${cooldown_turns}.`,
      timing === "pre_response" &&
        `The transition to ${to} is tried before the response${run_extractors ? ", after the extractors" : ""}.`,
      timing === "parallel" && `The transition to ${to} is tried while the response is drafted.`,
    ]),
  ];
  return notes.filter(Boolean).join("\n") || undefined;
}
