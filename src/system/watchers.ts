import type { Expression } from "../model/code/tree.ts";
import { append } from "../model/collections.ts";
import { sitesIn } from "./cones/code-sites.ts";
import type { System } from "./system.ts";
import { hasCode, type SystemPart, type VariableHolder } from "./system-part.ts";

// A transition that `watches` fires as soon as its guard holds, also where another part's step has made it hold. Its
// machine is then woken within that step.

export interface Watchers {
  /** By variable, the machines with a transition that watches it. */
  of: ReadonlyMap<VariableHolder, readonly SystemPart[]>;
  /** By machine, the external variables that it reads and another watches. To read one shows that the world has set it. */
  readBy: ReadonlyMap<SystemPart, readonly VariableHolder[]>;
  /** The machines that watch a variable which another part must first give a value. They start after the others. */
  late: ReadonlySet<SystemPart>;
}

const known = new WeakMap<System["parts"], Watchers>();

export function watchersIn({ parts }: System): Watchers {
  const watchers = known.get(parts) ?? findWatchers(parts);
  known.set(parts, watchers);
  return watchers;
}

function findWatchers(parts: readonly SystemPart[]): Watchers {
  const of = new Map<VariableHolder, SystemPart[]>();
  for (const part of parts.filter(isWatching)) {
    const guards = part.machine.transitions.flatMap(
      ({ definition, condition }) => (definition.watches && part.code.conditionOf(condition)) || [],
    );
    for (const holder of variablesAmong(part, part.code.nodesIn(guards))) append(of, holder, part);
  }
  const readBy = new Map<SystemPart, VariableHolder[]>();
  for (const part of of.size > 0 ? parts.filter(hasCode) : [])
    for (const holder of variablesAmong(part, part.code.allNodes()))
      if (holder.variable.external && of.get(holder)?.some((each) => each !== part)) append(readBy, part, holder);
  const unset = [...of].filter(([{ variable }]) => variable.initial == null && !variable.external);
  const late = new Set(unset.flatMap(([holder, watching]) => watching.filter((part) => part !== holder.part)));
  return { of, readBy, late };
}

export function isWatching({ type }: SystemPart): boolean {
  return type.transitions.some(({ watches }) => watches);
}

function variablesAmong(part: SystemPart, nodes: readonly Expression[]): Set<VariableHolder> {
  return new Set(nodes.flatMap((node) => (node.op === "variable" ? part.holderOf(node) : [])));
}

/** The other machines that a step of this one can wake. */
export function wokenBy(part: SystemPart, { of, readBy }: Watchers): Set<SystemPart> {
  const targets =
    of.size > 0 ? sitesIn(part).flatMap(({ statement }) => (statement.op === "assign" ? statement.target : [])) : [];
  const changed = [...variablesAmong(part, targets), ...(readBy.get(part) ?? [])];
  return new Set(changed.flatMap((holder) => of.get(holder) ?? []).filter((each) => each !== part));
}
