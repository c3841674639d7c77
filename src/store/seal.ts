import { contentHash } from "../model/ids.ts";
import { ASPECTS, type Aspect } from "../records/behavior-records.ts";
import { RECORD_KINDS, type Row, type Rows, type StoredKind, type Value } from "./graph-kinds.ts";

// Neo4j has no snapshots: a reader can see half of a commit. So each part is committed with a seal, which names
// what the part was built from and digests its records. A read that matches its seal is one whole revision.

const ASPECT_NAMES = Object.keys(ASPECTS) as Aspect[];

/** No two ids are equal, so one comparison will do. */
const byId = (a: Row, b: Row): number => ((a[0] as string) < (b[0] as string) ? -1 : 1);

/** The row without the unset optional fields at its end, so that a new optional field changes no seal. */
function trimmed(row: Row, { fields, requiredFields }: StoredKind): Row {
  let end = fields.length;
  while (end > requiredFields && row[end - 1] === null) end--;
  // `toSpliced` takes several times as long.
  const kept = row.slice(0, end);
  for (let at = fields.length; at < row.length; at++) kept.push(row[at] as Value);
  return kept;
}

function digest(rows: Partial<Rows>, aspect: Aspect): string {
  const tables = ASPECTS[aspect].map((name) => rows[name]?.map((row) => trimmed(row, RECORD_KINDS[name])).sort(byId));
  return contentHash(JSON.stringify(tables));
}

export function sealOf(fingerprint: string, rows: Rows): string {
  return [fingerprint, ...ASPECT_NAMES.map((aspect) => digest(rows, aspect))].join(" ");
}

/** Whether `rows` are exactly this aspect of the part with that fingerprint. */
export function matchesSeal(seal: unknown, fingerprint: string, rows: Partial<Rows>, aspect: Aspect): boolean {
  const [sealed, ...digests] = String(seal).split(" ");
  return sealed === fingerprint && digests[ASPECT_NAMES.indexOf(aspect)] === digest(rows, aspect);
}
