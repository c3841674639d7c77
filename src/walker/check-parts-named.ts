import type { TypeDefinition } from "../model/bundle.ts";
import { type Diagnostic, error, formatPath, type Path, quote } from "../model/diagnostic.ts";
import { decodeType } from "../model/encoding.ts";
import type { StateNode } from "../model/machine.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import { type PartNames, readCondition } from "../model/read-condition.ts";
import { resolveCheckedType } from "../model/resolve-type.ts";
import type { PlacedPart } from "./place-parts.ts";
import type { TypeSummary } from "./summarize-type.ts";

/** Checks what a type says of the parts below it, which can be told only for each of its own parts. */
export function checkPartsNamed(parts: readonly PlacedPart[], diagnostics: Diagnostic[]): void {
  const opened = new Map<TypeSummary, { type: TypeDefinition; states: StateNode[] }>();
  function open(summary: TypeSummary): { type: TypeDefinition; states: StateNode[] } {
    let known = opened.get(summary);
    if (!known) {
      const type = decodeType(summary.text);
      known = { type, states: resolveCheckedType(type).machine.states };
      opened.set(summary, known);
    }
    return known;
  }
  const names: PartNames<PlacedPart> = {
    childrenOf: (part) => part.children,
    statesOf: (part) => open(part.type as TypeSummary).states,
  };

  const reported = new Set<string>();
  for (const part of parts) {
    if (!part.type?.names_parts) continue;
    for (const { at, ...fault } of faultsOf(part, open(part.type).type, names)) {
      const path = ["types", part.instance.type, ...at];
      if (!reported.has(formatPath(path))) diagnostics.push({ ...fault, at: path });
      reported.add(formatPath(path));
    }
  }
}

function* faultsOf(part: PlacedPart, type: TypeDefinition, names: PartNames<PlacedPart>): Generator<Diagnostic> {
  function* checkCondition(text: string | undefined, at: Path): Generator<Diagnostic> {
    const read = text === undefined ? undefined : readCondition(text, part, names);
    if (typeof read === "string") yield error("invalid-condition", at, read);
  }
  for (const [index, rule] of (type.rules ?? []).entries()) {
    for (const key of ["never", "always_reachable"] as const) yield* checkCondition(rule[key], ["rules", index, key]);
  }
  for (const [index, { holds_when }] of type.guards.entries()) {
    yield* checkCondition(holds_when, ["guards", index, "holds_when"]);
  }
  for (const [index, { emits = [] }] of type.actions.entries()) {
    for (const { part: path = [] } of emits) yield* checkPath(part, path, ["actions", index, "emits"]);
  }
}

function* checkPath({ children, instance }: PlacedPart, [name, ...rest]: string[], at: Path): Generator<Diagnostic> {
  if (name === undefined) return;
  const child = children.get(name);
  if (child) return yield* checkPath(child, rest, at);
  const hint = suggestFrom(() => children.keys())(name);
  yield error("dangling-reference", at, `${quote(instance.name)} has no part ${quote(name)}.${hint}`);
}
