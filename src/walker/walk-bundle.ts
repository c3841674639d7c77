import type { Bundle } from "../model/bundle.ts";
import { type Checked, check, type Diagnostic } from "../model/diagnostic.ts";
import { DEFAULT_LIMITS, type Limits } from "../model/limits.ts";
import { resolveType } from "../model/resolve-type.ts";
import type { BehaviorRecords } from "../records/behavior-records.ts";
import type { Outline } from "../records/outline.ts";
import { type OutlinedModel, outlineModel } from "./outline-model.ts";
import { summarizeType } from "./summarize-type.ts";
import { walkPart } from "./walk-part.ts";
import { type Template, walkType } from "./walk-type.ts";

export interface WalkedModel {
  name: string;
  outline: Outline;
  /** By part id. */
  records: Map<string, BehaviorRecords>;
}

/** Every record of a bundle, or all its errors. */
export function walkBundle(
  bundle: Bundle,
  { name = bundle.root.name, limits = DEFAULT_LIMITS }: { name?: string; limits?: Limits } = {},
): Checked<WalkedModel> {
  const diagnostics: Diagnostic[] = [];
  const types = new Map([...bundle.types].map(([key, type]) => [key, summarizeType(type, resolveType(type, limits))]));
  const model = outlineModel({ types, root: bundle.root }, name, limits, diagnostics);
  return check(model && walkModel(model), diagnostics);
}

export function walkModel({ name, outline, typeOf }: OutlinedModel): WalkedModel {
  const templates = new Map<string, Template>();
  const records = new Map<string, BehaviorRecords>();
  for (const part of outline.parts) {
    const template = templates.get(part.type_hash) ?? walkType(typeOf(part));
    templates.set(part.type_hash, template);
    records.set(part.id, walkPart(part, template));
  }
  return { name, outline, records };
}
