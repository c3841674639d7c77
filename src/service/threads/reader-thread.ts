import { getHeapStatistics } from "node:v8";
import { type Acceptance, type Upload, uploadAcceptor } from "../../ingest/accept-upload.ts";
import { Unavailable } from "../../store/neo4j-errors.ts";
import { announce } from "./announcements.ts";
import { releaseMemoryAfterTask } from "./release-memory.ts";
import { database, disk, log, settings } from "./thread-context.ts";

const LARGE_BYTES = 8 * 1024 * 1024;
const MUCH_GROWTH_BYTES = 4 * 1024 * 1024;

const limits = { ...settings.limits, heapBytes: getHeapStatistics().heap_size_limit };
const acceptUpload = uploadAcceptor(database, limits, settings.jobs.mostQueued, {
  disk,
  taker: settings.jobs,
  announce,
});

export interface ReaderTask {
  upload: Upload;
  /** Shared memory, which is set if the client leaves. A message would not be read during a parse. */
  dropFlag: Int32Array;
}

/** An error loses its class between threads, so an outage crosses as a value. */
export default async function accept({
  upload,
  dropFlag,
}: ReaderTask): Promise<Acceptance | { outcome: "unavailable" }> {
  const heapBefore = getHeapStatistics().total_heap_size;
  try {
    return await acceptUpload(upload, () => Atomics.load(dropFlag, 0) !== 0);
  } catch (thrown) {
    if (!(thrown instanceof Unavailable)) throw thrown;
    log.warn({ err: thrown }, "upload not stored");
    return { outcome: "unavailable" };
  } finally {
    // Bytes that were seen before are not parsed, and leave nothing that is worth a collection.
    const hasGrown = getHeapStatistics().total_heap_size > heapBefore + MUCH_GROWTH_BYTES;
    releaseMemoryAfterTask(upload.bytes.length > LARGE_BYTES && hasGrown);
  }
}
