import { findInPart } from "../checks/find-in-part.ts";
import type { Finding } from "../checks/finding.ts";
import { batches, required } from "../model/collections.ts";
import { RECORDS_A_BATCH } from "../records/outline.ts";
import { type Replay, type ReplayRequest, replay } from "../statechart/replay.ts";
import { typeLoader } from "../store/archive.ts";
import { type Catalog, findOwnPart, type PartQuery } from "./catalog.ts";

// Both work on the stored bundle, which has what no record holds: scenarios, unused events, the order of branches.

/** The first `most` findings of a part and all below it. */
export async function listFindings(catalog: Catalog, query: PartQuery, most: number): Promise<Finding[]> {
  const { model, part: top } = await findOwnPart(catalog, query);
  const loadTypes = typeLoader(catalog.database.run, model.key, model.tree.outline);
  const findings: Finding[] = [];
  for (const parts of batches(
    model.tree.below(top, Number.POSITIVE_INFINITY),
    RECORDS_A_BATCH,
    (part) => 1 + part.size,
  )) {
    const types = await loadTypes(parts.map((part) => part.type_hash));
    for (const finding of parts.flatMap((part) => findInPart(model.tree, part, required(types, part.type_hash)))) {
      if (findings.push(finding) === most) return findings;
    }
  }
  return findings;
}

export async function replayPart(catalog: Catalog, query: PartQuery, request: ReplayRequest): Promise<Replay> {
  const { model, part } = await findOwnPart(catalog, query);
  const types = await typeLoader(catalog.database.run, model.key, model.tree.outline)([part.type_hash]);
  return replay(required(types, part.type_hash), request);
}
