import * as z from "zod";
import { SEMANTICS_NAMES } from "../../model/bundle.ts";
import { type Diagnostic, error, type Position } from "../../model/diagnostic.ts";
import type { DiagramSource } from "./diagram.ts";

// What a state diagram cannot show stands in comments such as `%% action: {"name":"ring","raises":["rung"]}`.
// The `machine` comment makes a diagram exact. Without it, the others are comments like any other.

const name = z.string().min(1);
const SCHEMAS = {
  machine: z.strictObject({ semantics: z.enum(SEMANTICS_NAMES), no_inheritance: z.boolean().optional() }),
  state: z.strictObject({ id: name, name, label: name.optional(), is_machine: z.boolean().optional() }),
  action: z.strictObject({ name, label: name.optional(), raises: z.array(name).optional(), do: name.optional() }),
  event: z.strictObject({
    name,
    every: name.optional(),
    external: z.boolean().optional(),
    fault: z.boolean().optional(),
  }),
  guard: z.strictObject({ name, holds_when: z.string() }),
};

type Kind = keyof typeof SCHEMAS;
export type Annotation<K extends Kind> = z.infer<(typeof SCHEMAS)[K]>;
export type Annotations = { [K in Kind]: { value: Annotation<K>; place: Position }[] };

export function writeAnnotation<K extends Kind>(kind: K, value: Annotation<K>): string {
  // Mermaid looks for directives, entities and tags even in comments.
  const asCode = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `%% ${kind}: ${JSON.stringify(value).replace(/[%#<`\u2028\u2029]/g, asCode)}`;
}

/** Nothing unless the diagram is exact. */
export function readAnnotations(source: DiagramSource, diagnostics: Diagnostic[]): Annotations | undefined {
  if (!source.text.includes('%% machine: {"')) return undefined;
  const found: Annotations = { machine: [], state: [], action: [], event: [], guard: [] };
  for (const match of source.text.matchAll(/^([ \t]*)%% (machine|state|action|event|guard): (\{.*)/gm)) {
    const [, indentation = "", kind, json = ""] = match;
    const place = source.positionOf(match.index + indentation.length);
    const { data, error: fault } = SCHEMAS[kind as Kind].safeParse(parseOrKeep(json));
    if (data) (found[kind as Kind] as object[]).push({ value: data, place });
    else {
      const [issue] = fault?.issues ?? [];
      const reason = issue?.path[0] === undefined ? "JSON with known keys" : `a valid \`${String(issue.path[0])}\``;
      diagnostics.push(error("invalid-value", [], `This \`${kind}\` comment must hold ${reason}.`, place));
    }
  }
  return found.machine.length > 0 ? found : undefined;
}

function parseOrKeep(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}
