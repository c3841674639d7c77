import { join } from "node:path";
import { lock } from "proper-lockfile";
import { SetupError } from "../setup-error.ts";

/** A lock that has not been refreshed for this long was left by a killed service. */
const STALE_MS = 3000;

/** Keeps other services off `folder` until the returned function is called. */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  try {
    const unlock = await lock(folder, {
      lockfilePath: join(folder, "service.lock"),
      stale: STALE_MS,
      retries: { retries: 10, factor: 1, minTimeout: STALE_MS / 6 },
      // A laptop that slept has missed its refreshes. That is no reason to end the service.
      onCompromised: () => {},
    });
    return () => unlock().catch(() => {});
  } catch (thrown) {
    if ((thrown as NodeJS.ErrnoException).code !== "ELOCKED") throw thrown;
    throw new SetupError(`Another behavior-projector is already using ${folder}. Stop it, or choose another DATA_DIR.`);
  }
}
