import type { RunQuery } from "./database.ts";

/** A text is written to the log and to the store, and a key to an index too. */
const COPIES = 3;

/** A `run` that adds up the disk space which the texts in its statements' parameters can take. */
export function weighWrites(run: RunQuery): { run: RunQuery; bytes(): number } {
  let sent = 0;
  return {
    run(text, parameters) {
      sent += bytesOfTexts(parameters);
      return run(text, parameters);
    },
    bytes: () => sent * COPIES,
  };
}

function bytesOfTexts(value: unknown): number {
  if (typeof value === "string") return Buffer.byteLength(value);
  if (typeof value !== "object" || value === null) return 0;
  let bytes = 0;
  for (const each of Array.isArray(value) ? value : Object.values(value)) bytes += bytesOfTexts(each);
  return bytes;
}
