import { INLINE_GUARD } from "../../model/bundle.ts";
import { type Diagnostic, error, type Path, quote, warning } from "../../model/diagnostic.ts";
import { foldKey, isMapping } from "../../model/fields.ts";

const TRANSITION_KEYS = new Map([
  ["fromstate", "from"],
  ["tostate", "to"],
  ["on", "event"],
  ["guardref", "guard"],
]);
const PLAIN_KEYS = new Set(["from", "to", "event", "guard", "effect", "priority", "origin", "code"]);
const AGENT_KEYS = new Set(["intent", "prose", "guard_value", "manual", "cooldown"]);

/** Rewrites what tg-model's hook and the specification spell differently from a bundle. */
export function respellType(type: unknown, diagnostics: Diagnostic[]): unknown {
  if (type === null) return {};
  if (!isMapping(type)) return type;
  const respelled = { ...type };
  for (const key of Object.keys(type)) {
    const folded = foldKey(key);
    const value = type[key];
    if (folded === "owner") delete respelled[key];
    if (!Array.isArray(value)) continue;
    if (folded === "transitions")
      respelled[key] = value.map((entry, i) => respellTransition(entry, [key, i], diagnostics));
    if (folded === "edges") respelled[key] = value.filter(isConnection).map(respellEdge);
  }
  return respelled;
}

function respellTransition(transition: unknown, at: Path, diagnostics: Diagnostic[]): unknown {
  if (!isMapping(transition) || Object.keys(transition).every((key) => PLAIN_KEYS.has(key) || AGENT_KEYS.has(key)))
    return transition;
  const result = new Map<string, unknown>();
  const marks = new Set<string>();
  for (const [written, value] of Object.entries(transition)) {
    const folded = foldKey(written);
    const key = TRANSITION_KEYS.get(folded) ?? (PLAIN_KEYS.has(folded) ? folded : written);
    if (value === null || value === "") continue;
    if (folded === "when" || folded === "hasguard") {
      if (!/^(false|no|0)$/i.test(String(value))) marks.add(folded);
    } else if (result.has(key)) {
      diagnostics.push(
        error("duplicate-name", [...at, written], `${quote(written)} means ${quote(key)}, which is given too.`),
      );
    } else result.set(key, nameOf(value));
  }
  if (marks.has("when") && result.has("guard")) {
    diagnostics.push(
      error("when-and-guard", [...at, "when"], "A transition has either `when` or `guard`. Remove one."),
    );
  } else if (marks.size > 0 && !result.has("guard")) {
    result.set("guard", INLINE_GUARD);
    const message = `\`has_guard\` does not say which guard, so it is shown as ${INLINE_GUARD}. Name it with \`guard\`.`;
    if (!marks.has("when")) diagnostics.push(warning("missing-detail", at, message));
  }
  return Object.fromEntries(result);
}

/** A tg-model Ref, as `to_dict()` or `repr()` writes it, stands for its name. */
function nameOf(value: unknown): unknown {
  if (isMapping(value) && Array.isArray(value.path)) return value.path.at(-1);
  return (typeof value === "string" && /^<Ref(?:: [^.]+\.| )(.+)>$/s.exec(value)?.[1]) || value;
}

/** tg-model lists two more kinds of edge, which are not behavior. */
export function isConnection(edge: unknown): boolean {
  return !isMapping(edge) || (edge.kind !== "allocate" && edge.kind !== "references");
}

/** A type's `edges` are read without those that are not connections, which moves the rest up. */
export function pathAsWritten(path: Path, type: unknown): Path {
  const [key, index, ...rest] = path;
  if (key !== "edges" || typeof index !== "number" || !isMapping(type) || !Array.isArray(type.edges)) return path;
  const positions = type.edges.flatMap((edge, position) => (isConnection(edge) ? [position] : []));
  return [key, positions[index] ?? index, ...rest];
}

/** A connection's ends may carry the whole Ref, of which only the path matters. */
function respellEdge(edge: unknown): unknown {
  if (!isMapping(edge)) return edge;
  const end = (value: unknown): unknown => (isMapping(value) && value.kind === "port" ? { path: value.path } : value);
  return Object.fromEntries(Object.entries(edge).map(([key, value]) => [key, end(value)]));
}
