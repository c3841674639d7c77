import type { BehaviorRecords } from "../records/behavior-records.ts";
import type { Outline } from "../records/outline.ts";
import type { OutlinedModel } from "./outline-model.ts";
import { walkPart } from "./walk-part.ts";
import { type Template, walkType } from "./walk-type.ts";

export interface WalkedModel {
  name: string;
  outline: Outline;
  /** By part id. */
  records: Map<string, BehaviorRecords>;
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
