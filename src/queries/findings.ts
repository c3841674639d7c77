import { findInPart } from "../checks/find-in-part.ts";
import type { Finding } from "../checks/finding.ts";
import type { TypeFinding } from "../checks/type-finding.ts";
import { batches, required } from "../model/collections.ts";
import { RECORDS_A_BATCH } from "../records/outline.ts";
import type { Found } from "../views/find-part.ts";
import type { OpenModel } from "./open-model.ts";

/** The first `most` findings of a part and of all below it. */
export async function listFindings(
  { model, part: top }: Found<OpenModel>,
  most = Number.POSITIVE_INFINITY,
): Promise<Finding[]> {
  const { tree, loadTypes } = model;
  const findings: Finding[] = [];
  const inTypes = new Map<string, TypeFinding[]>();
  for (const parts of batches(tree.below(top, Number.POSITIVE_INFINITY), RECORDS_A_BATCH, (part) => 1 + part.size)) {
    const types = await loadTypes(parts.map((part) => part.type_hash));
    for (const part of parts) {
      for (const finding of findInPart(tree, part, required(types, part.type_hash), inTypes)) {
        if (findings.push(finding) === most) return findings;
      }
    }
  }
  return findings;
}
