import { batches } from "../model/collections.ts";
import { readOutline } from "./archive.ts";
import { type Database, lock } from "./database.ts";
import { readRemoval, readRevisions } from "./models.ts";
import { Unavailable } from "./neo4j-errors.ts";
import { packsOf } from "./type-packs.ts";

const BLOBS_A_QUERY = 2000;

/** Deletes the blobs that no kept revision needs, and an archive that is then empty. A model with an open job waits for a later sweep. */
export async function sweepArchives(database: Database): Promise<void> {
  const archives = await database.run<{ key: string; mark: string }>(
    "MATCH (a:BehaviorArchive) WHERE a.unswept IS NOT NULL RETURN a.key AS key, a.unswept AS mark",
  );
  // One archive that cannot be read must not keep the others unswept.
  const failures: unknown[] = [];
  for (const { key, mark } of archives) {
    await sweepArchive(database, key, mark).catch((thrown) => {
      if (thrown instanceof Unavailable) throw thrown;
      failures.push(thrown);
    });
  }
  if (failures.length > 0) throw failures[0];
}

async function sweepArchive(database: Database, key: string, mark: string): Promise<void> {
  const garbage = await findGarbage(database, key);
  if (!garbage) return;
  await database.transact(async (run) => {
    // Every new job changes the mark. It may rely on a blob that looked like garbage a moment ago.
    const unchanged = await run(
      `MATCH (a:BehaviorArchive {key: $key}) ${lock("a")}
         WITH a WHERE a.unswept = $mark REMOVE a.unswept RETURN true AS unchanged`,
      { key, mark },
    );
    if (unchanged.length === 0) return;
    for (const keys of batches(garbage, BLOBS_A_QUERY)) {
      await run("UNWIND $keys AS key MATCH (blob:BehaviorBlob {key: key}) DELETE blob", { keys });
    }
    await run(
      `MATCH (a:BehaviorArchive {key: $key})
       WHERE NOT EXISTS { MATCH (blob:BehaviorBlob) USING INDEX blob:BehaviorBlob(key) WHERE blob.key STARTS WITH $key }
       DELETE a`,
      { key },
    );
  }, garbage.length);
}

async function findGarbage(database: Database, key: string): Promise<string[] | undefined> {
  // A commit shows piece by piece, so an upload's mark can show before its job does. The upload holds the archive's lock
  // until its whole commit shows, and taking that lock waits for it.
  await database.run(`MATCH (a:BehaviorArchive {key: $key}) ${lock("a")}`, { key });
  if ((await database.run("MATCH (j:BehaviorOpenJob {model_key: $key}) RETURN j.id LIMIT 1", { key })).length > 0) {
    return undefined;
  }
  const kept = await database.transact(async (run) => {
    // The last job may look ended while its revision is still being applied. Its lock lasts until that is done.
    await run(`MATCH (m:BehaviorModel {key: $key}) ${lock("m")}`, { key });
    const removal = await readRemoval(run, key);
    return [...(await readRevisions(run, key)), ...(removal ? [removal] : [])];
  });
  const blobs = await database.run<{ key: string; isOutline: true | null }>(
    `MATCH (blob:BehaviorBlob) USING INDEX blob:BehaviorBlob(key) WHERE blob.key STARTS WITH $key
     RETURN blob.key AS key, blob.is_outline AS isOutline`,
    { key },
  );
  const outlines = new Set(kept.map(({ outline }) => outline));
  const needed = new Set([...outlines].map((hash) => key + hash));
  if (blobs.every((blob) => !blob.isOutline || needed.has(blob.key))) return [];
  for (const hash of outlines) {
    const { outline } = await readOutline(database.run, key, hash);
    for (const pack of packsOf(outline).values()) needed.add(key + pack.hash);
  }
  return blobs.map((blob) => blob.key).filter((blobKey) => !needed.has(blobKey));
}
