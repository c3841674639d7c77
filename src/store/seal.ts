import { ASPECTS, type Aspect, type BehaviorRecords } from "../records/behavior-records.ts";
import { contentHash } from "../records/ids.ts";
import { RECORD_KINDS } from "./graph-kinds.ts";

// Neo4j has no snapshots: a reader can see half of a commit. So each part is committed with a seal, which names
// what the part was built from and digests its records. A read that matches its seal is one whole revision.

const ASPECT_NAMES = Object.keys(ASPECTS) as Aspect[];

function digest(records: BehaviorRecords, aspect: Aspect): string {
  const lists = ASPECTS[aspect].map((name) => {
    const keys = [...RECORD_KINDS[name].fields, ...RECORD_KINDS[name].ends];
    const lines = records[name].map((record) => JSON.stringify(keys.map((key) => record[key as "stable_id"])));
    return lines.sort().join();
  });
  return contentHash(lists.join("\n"));
}

export function sealOf(fingerprint: string, records: BehaviorRecords): string {
  return [fingerprint, ...ASPECT_NAMES.map((aspect) => digest(records, aspect))].join(" ");
}

/** Whether `records` are exactly this aspect of the part with that fingerprint. */
export function matchesSeal(seal: unknown, fingerprint: string, records: BehaviorRecords, aspect: Aspect): boolean {
  const [sealed, ...digests] = String(seal).split(" ");
  return sealed === fingerprint && digests[ASPECT_NAMES.indexOf(aspect)] === digest(records, aspect);
}
