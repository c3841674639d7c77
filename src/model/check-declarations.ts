import { DONE_EVENT, INLINE_GUARD, type TypeDefinition } from "./bundle.ts";
import { type Diagnostic, error, type Path, quote, warning } from "./diagnostic.ts";
import { suggestFrom } from "./nearest-name.ts";

const FLAT_LISTS = {
  variables: "variable",
  sequences: "sequence",
  scenarios: "scenario",
  rules: "rule",
  requirements: "requirement",
  item_kinds: "item kind",
  events: "event",
  guards: "guard",
  ports: "port",
} as const;

/** Checks the declarations that do not nest, and those that are too bare to draw. */
export function checkDeclarations(type: TypeDefinition, diagnostics: Diagnostic[]): void {
  for (const key of Object.keys(FLAT_LISTS) as (keyof typeof FLAT_LISTS)[]) {
    const seen = new Set<string>();
    for (const [index, { name }] of (type[key] ?? []).entries()) {
      if (!seen.has(name)) seen.add(name);
      else
        diagnostics.push(
          error("duplicate-name", [key, index], `The ${FLAT_LISTS[key]} ${quote(name)} is declared twice.`),
        );
    }
  }

  for (const [index, { holds_when, external }] of type.guards.entries()) {
    if (external && holds_when !== undefined)
      diagnostics.push(
        error("conflicting-keys", ["guards", index, "external"], "Write either `holds_when` or `external`."),
      );
  }

  const event = useChecker(type, "events", diagnostics);
  const guard = useChecker(type, "guards", diagnostics);
  const port = useChecker(type, "ports", diagnostics);
  for (const [index, transition] of type.transitions.entries()) {
    event(transition.event, ["transitions", index, "event"]);
    for (const name of transition.events ?? []) event(name, ["transitions", index, "events"]);
    guard(transition.guard, ["transitions", index, "guard"]);
  }
  for (const [index, { emits = [], raises = [] }] of type.actions.entries()) {
    for (const emitted of emits) port(emitted.part ? undefined : emitted.port, ["actions", index, "emits"]);
    for (const name of raises) event(name, ["actions", index, "raises"]);
  }

  const bare = (at: Path, message: string): number => diagnostics.push(warning("missing-detail", at, message));
  for (const [index, { name, branches, default: fallback }] of type.decisions.entries()) {
    for (const [branch, { guard: used }] of branches.entries()) guard(used, ["decisions", index, "branches", branch]);
    const hasNoWayOut = branches.length === 0 && !fallback && type.successions.length === 0;
    if (hasNoWayOut) bare(["decisions", index], `The decision ${quote(name)} has no branches.`);
  }
  for (const [index, { name, branches }] of type.fork_joins.entries()) {
    if (branches.length === 0) bare(["fork_joins", index], `The fork_join ${quote(name)} has no branches.`);
  }
  for (const [index, { name, steps }] of type.sequences.entries()) {
    if (steps.length === 0) bare(["sequences", index], `The sequence ${quote(name)} has no steps, so it is not drawn.`);
  }
}

/** A use implies its event, guard or port. But where the type lists them, a use outside the list is likely a slip. */
function useChecker(
  type: TypeDefinition,
  key: "events" | "guards" | "ports",
  diagnostics: Diagnostic[],
): (name: string | undefined, at: Path) => void {
  const listed = new Set(type[key].map(({ name }) => name));
  const named = [...listed].filter((name) => name !== INLINE_GUARD);
  const suggest = suggestFrom(() => named);
  return (name, at) => {
    if (name === undefined || name === INLINE_GUARD || listed.size === 0 || listed.has(name)) return;
    if (key === "events" && name.startsWith(DONE_EVENT)) return;
    const message = `The ${FLAT_LISTS[key]} ${quote(name)} is not among the type's ${key}.${suggest(name)}`;
    diagnostics.push(warning("undeclared-name", at, message));
  };
}
