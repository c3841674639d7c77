import { findAcrossParts } from "../checks/find-across-parts.ts";
import { findInPart } from "../checks/find-in-part.ts";
import type { Finding } from "../checks/finding.ts";
import type { TypeFinding } from "../checks/type-finding.ts";
import type { TypeDefinition } from "../model/bundle.ts";
import { batches, required } from "../model/collections.ts";
import type { PartOutline } from "../records/outline.ts";
import { RECORDS_A_BATCH } from "../records/outline.ts";
import { closedScope } from "../system/closed-scope.ts";
import type { OpenedModel } from "../system/opened-model.ts";
import { hasFaults } from "../system/search/faults.ts";
import type { ExploreLimits } from "../system/search/limits.ts";
import type { Found } from "../views/find-part.ts";
import type { PartQuery } from "./find-stored-part.ts";
import { type JudgedRule, judgedRule } from "./rules.ts";
import type { StreamPaging } from "./streamed-page.ts";

export const FINDING_ORDERS = ["part", "severity"] as const;

export interface FindingsQuery extends PartQuery, StreamPaging {
  order?: (typeof FINDING_ORDERS)[number];
}

/** What one search of parts that run together has found. */
export interface AcrossParts {
  findings: Finding[];
  rules: JudgedRule[];
}

/** Of this part and of all with which it exchanges items. */
export function searchAcrossParts({ model, part }: Found<OpenedModel>, limits: ExploreLimits): AcrossParts {
  const top = closedScope(model.tree, part);
  const { findings, rules } = findAcrossParts(model, top, limits);
  const withFaults = rules.length > 0 && hasFaults({ machines: model.system(top).parts });
  return { findings, rules: rules.map((rule) => judgedRule(model, rule, withFaults)) };
}

/** The findings of a part and of all below it, a part at a time, from the one with the number `first`. Those that are among `across` come last. */
export async function* findingsByPart(
  { model, part: asked }: Found<OpenedModel>,
  across: readonly Finding[],
  first: number,
): AsyncGenerator<Finding[]> {
  const { tree, loadTypes } = model;
  const top = closedScope(tree, asked);
  const below = tree.below(asked, Number.POSITIVE_INFINITY);
  const inTypes = new Map<string, TypeFinding[]>(model.soundTypes?.map((hash) => [hash, []]));
  for (const parts of batches(below.slice(first), RECORDS_A_BATCH, (part) => 1 + part.size)) {
    const above = parts.flatMap((part) => tree.upFrom(part).filter(({ sets_below }) => sets_below));
    const types = await loadTypes([...new Set([...parts, ...above].map((part) => part.type_hash))]);
    const typeOf = (part: PartOutline): TypeDefinition => required(types, part.type_hash);
    for (const part of parts) yield findInPart({ tree, typeOf }, part, { top, inTypes });
  }
  const ids = new Set(below.map(({ id }) => id));
  yield across.filter(({ part_id }) => ids.has(part_id));
}
