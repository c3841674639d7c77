import type { TypeDefinition } from "../model/bundle.ts";
import { append, compareText, required } from "../model/collections.ts";
import { addDiagnostics, type Diagnostic, isError } from "../model/diagnostic.ts";
import { decodeType, ENCODING } from "../model/encoding.ts";
import { type Limits, limitError } from "../model/limits.ts";
import { follow } from "../model/same-as.ts";
import { arrowCount, type ItemFlowRecord } from "../records/behavior-records.ts";
import type { Outline, PartOutline } from "../records/outline.ts";
import { checkPartsNamed } from "./check-parts-named.ts";
import { checkRequirementsNamed } from "./check-requirements-named.ts";
import { connectPorts, type Wiring } from "./connect-ports.ts";
import { type PlacedPart, placeParts } from "./place-parts.ts";
import type { SummarizedBundle, TypeSummary } from "./summarize-type.ts";
import { traceItemFlows } from "./trace-item-flows.ts";

/** Raise this with every change that gives some bundle other records. Each part is then written afresh. */
export const RULES_VERSION = 1;

// A long text in a type is copied to each of its parts, which a count of records does not see.
const MOST_GROWTH = 8;

export interface OutlinedModel {
  name: string;
  bundle: SummarizedBundle;
  outline: Outline;
  typeOf(part: PartOutline): TypeDefinition;
}

/** Checks a whole bundle and outlines it. No state or action record is built, however many the model has. */
export function outlineModel(
  bundle: SummarizedBundle,
  name: string,
  limits: Limits,
  diagnostics: Diagnostic[],
): OutlinedModel | undefined {
  const types = new Map<string, TypeSummary>();
  const hashes: Outline["types"] = [];
  for (const [typeName, summary] of bundle.types) {
    addDiagnostics(diagnostics, ["types", typeName], summary.diagnostics);
    types.set(summary.hash, summary);
    hashes.push([typeName, summary.hash]);
  }
  hashes.sort(([a], [b]) => compareText(a, b));

  const parts = placeParts(bundle, name, limits, diagnostics);
  const spend = budget(limits, diagnostics);
  let structure = 0;
  for (const { type, instance } of parts) {
    if (!type) continue;
    const { text, variables = 0 } = type;
    const size = type.size + variables;
    if (!spend(size, text.length + size * instance.name.length)) return undefined;
    structure += 1 + type.ports.length + type.edges.length;
  }
  if (structure > limits.records) {
    diagnostics.push(limitError(limits, "records", ["root"], "The model has too many parts, ports and connections"));
    return undefined;
  }
  const wiring = connectPorts(parts, diagnostics);
  if (!diagnostics.some(isError)) checkPartsNamed(parts, wiring, diagnostics);
  if (!diagnostics.some(isError)) checkRequirementsNamed(parts, diagnostics);
  if (diagnostics.some(isError)) return undefined;

  const flows = new Map<string, ItemFlowRecord[]>();
  for (const flow of traceItemFlows(wiring.connections)) {
    if (!spend(arrowCount(flow), JSON.stringify(flow).length)) return undefined;
    append(flows, flow.source_part_id, flow);
  }

  const typeIndex = new Map(hashes.map(([typeName], index) => [typeName, index]));
  const sharing = new Set(parts.flatMap((part) => part.type?.ways?.map((way) => follow(part, way).around) ?? []));
  const outline: Outline = {
    rules: RULES_VERSION,
    encoding: ENCODING,
    types: hashes,
    parts: parts.map((part) => outlinePart(part, wiring, flows.get(part.id), sharing.has(part))) as Outline["parts"],
    part_types: parts.map((part) => required(typeIndex, part.instance.type)),
  };
  const definitions = new Map<string, TypeDefinition>();
  function typeOf({ type_hash: hash }: PartOutline): TypeDefinition {
    if (!definitions.has(hash)) definitions.set(hash, decodeType(required(types, hash).text));
    return required(definitions, hash);
  }
  return { name, bundle, outline, typeOf };
}

/** Returns a function that adds to the model's size, and says whether it is still within the limits. */
function budget(limits: Limits, diagnostics: Diagnostic[]): (records: number, characters: number) => boolean {
  let recordsLeft = limits.records;
  let charactersLeft = limits.uploadBytes * MOST_GROWTH;
  return (records, characters) => {
    recordsLeft -= records;
    charactersLeft -= characters;
    if (recordsLeft < 0) {
      diagnostics.push(
        limitError(limits, "records", ["root"], "With types applied to parts, the model has too many records"),
      );
    } else if (charactersLeft < 0) {
      const what = `With types applied to parts, the model's text is over ${MOST_GROWTH} times the bytes of the largest upload`;
      diagnostics.push(limitError(limits, "uploadBytes", ["root"], what));
    }
    return recordsLeft >= 0 && charactersLeft >= 0;
  };
}

function outlinePart(
  part: PlacedPart,
  wiring: Wiring,
  flows: ItemFlowRecord[] | undefined,
  isSharing: boolean,
): PartOutline {
  const { hash, size, variables, label, anchor, has_states, has_actions, sets_below } = part.type as TypeSummary;
  const ports = [...required(wiring.ports, part).values()].map(({ id, name }) => ({ id, name }));
  const values = [...(part.instance.values ?? [])];
  return {
    id: part.id,
    name: part.instance.name,
    parent_id: part.parent?.id ?? null,
    type_hash: hash,
    label,
    anchor,
    has_states,
    has_actions,
    sets_below: sets_below || isSharing || undefined,
    size: size + (flows?.length ?? 0),
    variables,
    values: values.length > 0 ? values.sort(([a], [b]) => compareText(a, b)) : undefined,
    ports: ports.length > 0 ? ports.sort((a, b) => compareText(a.name, b.name)) : undefined,
    flows: flows?.sort((a, b) => compareText(a.stable_id, b.stable_id)),
  };
}
